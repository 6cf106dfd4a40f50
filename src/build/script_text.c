#include "build/script_text.h"

#include "base/options.h"
#include "base/path.h"

#include <string.h>

static size_t word_size(Slice text)
{
    size_t size = 0;
    while (size < text.size && is_word_character(text.data[size]))
        size++;
    return size;
}

// Moves past the next run of letters, digits and underscores.
static bool take_word(Slice *rest, Slice *word)
{
    while (rest->size && !is_word_character(rest->data[0]))
        *rest = slice_part(*rest, 1, SIZE_MAX);
    *word = slice_part(*rest, 0, word_size(*rest));
    *rest = slice_part(*rest, word->size, SIZE_MAX);
    return word->size;
}

// The text with comments and the insides of strings turned to spaces.
static Slice blank_out(Arena *arena, Slice text)
{
    char *code = slice_string(arena, text);
    Slice quote = {0};
    for (size_t i = 0; i < text.size; i++) {
        Slice rest = slice_part(text, i, SIZE_MAX);
        if (quote.size && slice_starts(rest, quote)) {
            i += quote.size - 1;
            quote.size = 0;
        } else if (quote.size) {
            bool escapes = code[i] == '\\' && rest.size > 1;
            for (size_t k = i; k <= i + escapes; k++)
                code[k] = code[k] == '\n' ? '\n' : ' ';
            i += escapes;
        } else if (code[i] == '"' || code[i] == '\'') {
            quote = slice_part(
                rest, 0, rest.size > 2 && code[i + 1] == code[i] && code[i + 2] == code[i] ? 3 : 1);
            i += quote.size - 1;
        } else if (code[i] == '#') {
            while (code[i + 1] && code[i + 1] != '\n')
                code[++i] = ' ';
        }
    }
    return (Slice){code, text.size};
}

// sum = number { "+" number }
static bool parse_sum(Arena *arena, Slice text, uint32_t *sum)
{
    *sum = 0;
    for (Slice term; slice_split(&text, '+', &term);) {
        uint32_t value = 0;
        term = slice_trim(term);
        bool is_octal = term.size > 1 && term.data[0] == '0' && is_digit(term.data[1]);
        if (is_octal || !options_number(slice_string(arena, term), &value) ||
            value > INT32_MAX - *sum)
            return false;
        *sum += value;
    }
    return true;
}

static bool add_assignment(Arena *arena, Script *script, Slice code, Constant constant)
{
    Slice name = slice_part(code, 0, word_size(code));
    Slice rest = slice_trim(slice_part(code, name.size, SIZE_MAX));
    constant.text = slice_trim(slice_part(rest, 1, SIZE_MAX));
    if (!name.size || !slice_starts(rest, SLICE("=")) || !constant.text.size ||
        !parse_sum(arena, constant.text, &constant.value))
        return false;
    constant.name = slice_string(arena, name);
    vec_push(arena, &script->constants, constant);
    return true;
}

static bool is_in_brackets(Slice line, const char *place)
{
    int depth = 0;
    for (const char *c = line.data; c < place; c++)
        depth += (*c == '[') - (*c == ']');
    return depth > 0;
}

static void add_literals(Arena *arena, Script *script, Slice code, Constant constant)
{
    constant.is_literal = true;
    for (Slice rest = code; take_word(&rest, &constant.text);) {
        if (!slice_starts(constant.text, SLICE("0x")) || !is_in_brackets(code, constant.text.data))
            continue;
        constant.name = slice_string(arena, constant.text);
        if (options_number(constant.name, &constant.value))
            vec_push(arena, &script->constants, constant);
    }
}

// The part of the script's own text that a part of its code stands for.
static Slice original(const Script *script, Slice code)
{
    return slice_part(script->text, (size_t)(code.data - script->code.data), code.size);
}

Script *script_read(Arena *arena, const char *path, Slice text)
{
    Script *script = NEW(arena, Script);
    *script = (Script){path, text_normalise(arena, text), .code = {0}};
    script->code = blank_out(arena, script->text);
    Constant constant = {.at.file = path};
    Slice rest = script->code;
    for (Slice line; slice_split(&rest, '\n', &line);) {
        constant.at.line++;
        constant.at.text = original(script, line);
        Slice code = line;
        slice_split(&line, '#', &code);
        constant.comment = line.size ? slice_trim(original(script, line)) : line;
        if (!add_assignment(arena, script, slice_trim(code), constant))
            add_literals(arena, script, code, constant);
    }
    vec_each (found, &script->constants)
        found->text = original(script, found->text);
    return script;
}

Slice script_instrument(Arena *arena, const Script *script, Entries offsets)
{
    Buffer source = buffer_new(arena);
    const char *done = script->text.data;
    vec_each (constant, &script->constants) {
        bool wanted = !constant->is_literal;
        vec_each (offset, &offsets)
            wanted |= text_equal(offset->name, constant->name);
        if (!wanted)
            continue;
        buffer_add(&source, (Slice){done, (size_t)(constant->text.data - done)});
        buffer_format(&source, "_lave_constant(%td)", constant - script->constants.items);
        done = constant->text.data + constant->text.size;
    }
    buffer_add(&source, slice_part(script->text, (size_t)(done - script->text.data), SIZE_MAX));
    return buffer_slice(&source);
}

// The last place in the code where the file's name ends a string, or null.
static const char *last_mention(Arena *arena, Slice code, const char *path)
{
    const char *spellings[] = {path_name(path), path_stem(arena, path)};
    const char *last = NULL;
    const char *end = code.data + code.size;
    for (size_t i = 0; i < COUNT(spellings); i++) {
        size_t size = strlen(spellings[i]);
        for (const char *c = code.data; (c = memmem(c, (size_t)(end - c), spellings[i], size)); c++)
            if (c > code.data && c + size < end && strchr("\"'/", c[-1]) && strchr("\"'", c[size]))
                last = !last || c > last ? c : last;
    }
    return last;
}

bool script_names_file(Arena *arena, const Script *script, const char *path)
{
    return last_mention(arena, script->text, path);
}

static const char *first_use_as_index(const Script *script, const Constant *constant)
{
    if (constant->is_literal)
        return constant->text.data;
    Slice rest =
        slice_part(script->code, (size_t)(constant->text.data - script->text.data), SIZE_MAX);
    for (Slice line; slice_split(&rest, '\n', &line);) {
        Slice word;
        for (Slice words = line; take_word(&words, &word);)
            if (slice_equal(word, slice_of(constant->name)) &&
                (is_in_brackets(line, word.data) || slice_contains(line, SLICE("range("))))
                return original(script, word).data;
    }
    return NULL;
}

const char *script_file_indexed_by(Arena *arena, const Script *script, const Constant *constant,
                                   Strings paths)
{
    const char *use = first_use_as_index(script, constant);
    const char *latest = script->text.data;
    const char *found = NULL;
    vec_each (path, &paths) {
        Slice before = {script->text.data, use ? (size_t)(use - script->text.data) : 0};
        const char *mention = last_mention(arena, before, *path);
        if (mention && mention > latest) {
            latest = mention;
            found = *path;
        }
    }
    return found;
}
