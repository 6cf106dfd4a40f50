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

static bool is_among(Slice word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_equal(word, slice_of(words[i])))
            return true;
    return false;
}

static bool line_is_confined(Slice code)
{
    static const char *const pure_modules[] = {"__future__", "sys",        "struct",    "math",
                                               "binascii",   "zlib",       "itertools", "functools",
                                               "operator",   "collections"};
    static const char *const escapes[] = {"import",  "__import__", "exec",        "eval",
                                          "modules", "execfile",   "__builtins__"};
    Slice word;
    bool imports = slice_starts(code, SLICE("import "));
    if (imports || slice_starts(code, SLICE("from "))) {
        take_word(&code, &word);
        do
            if (take_word(&code, &word) && !is_among(word, pure_modules, COUNT(pure_modules)))
                return false;
        while (imports && code.size);
        return !slice_contains(code, SLICE(";"));
    }
    while (take_word(&code, &word))
        if (is_among(word, escapes, COUNT(escapes)) ||
            (slice_equal(word, SLICE("file")) && slice_starts(code, SLICE("("))))
            return false;
    return true;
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

// Splits a line into its code and its comment.
static Slice take_code(Slice line, Slice *comment)
{
    Slice code = SLICE("");
    slice_split(&line, '#', &code);
    *comment = slice_trim(line);
    return slice_trim(code);
}

static size_t count_long_quotes(Slice code)
{
    size_t count = 0;
    for (size_t i = 0; i + 2 < code.size; i++)
        count += (code.data[i] == '"' || code.data[i] == '\'') &&
                 code.data[i + 1] == code.data[i] && code.data[i + 2] == code.data[i];
    return count;
}

Script *script_read(Arena *arena, const char *path, Slice text)
{
    Script *script = NEW(arena, Script);
    *script = (Script){path, text_normalise(arena, text), .is_confined = true};
    Constant constant = {.at.file = path};
    size_t long_quotes = 0;
    for (Slice rest = script->text; slice_split(&rest, '\n', &constant.at.text);) {
        constant.at.line++;
        Slice code = take_code(constant.at.text, &constant.comment);
        script->is_confined &= line_is_confined(code);
        if (long_quotes % 2 == 0 && !add_assignment(arena, script, code, constant))
            add_literals(arena, script, code, constant);
        long_quotes += count_long_quotes(code);
    }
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
        slice_part(script->text, (size_t)(constant->text.data - script->text.data), SIZE_MAX);
    for (Slice line; slice_split(&rest, '\n', &line);) {
        Slice comment;
        Slice code = take_code(line, &comment);
        Slice word;
        for (Slice words = code; take_word(&words, &word);)
            if (slice_equal(word, slice_of(constant->name)) &&
                (is_in_brackets(code, word.data) || slice_contains(code, SLICE("range("))))
                return word.data;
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
