#include "plan/shell.h"

#include "plan/settings.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Strings settings;
    const char *cursor;
    Buffer word;
    bool is_quoted; // so it is a word even if it is empty
    Strings *words;
} Lexer;

static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        lexer->cursor += strspn(lexer->cursor, " \t");
        if (!text_starts(lexer->cursor, "\\\n"))
            return;
        lexer->cursor += 2;
    }
}

static void take_character(Lexer *lexer)
{
    buffer_byte(&lexer->word, (uint8_t)*lexer->cursor++);
}

static void end_word(Lexer *lexer)
{
    if (lexer->word.size || lexer->is_quoted)
        vec_push(lexer->arena, lexer->words, buffer_slice(&lexer->word).data);
    lexer->word = buffer_new(lexer->arena);
    lexer->is_quoted = false;
}

// Acorn names such as "$.BOOT" hold a dollar sign that expands to nothing but itself.
static bool take_dollar(Lexer *lexer, bool splits)
{
    const char *c = lexer->cursor;
    if (c[1] == '.' || c[1] == '/' || c[1] == ' ' || !c[1]) {
        take_character(lexer);
        return true;
    }
    const char *end = c[1] == '{' ? strchr(c, '}') : NULL;
    const char *name = end ? slice_string(lexer->arena, (Slice){c + 2, (size_t)(end - c - 2)}) : "";
    const char *value = settings_get(lexer->settings, name);
    if (!end || !value)
        return false;
    for (; *value; value++) {
        if (splits && strchr(" \t\n", *value))
            end_word(lexer);
        else
            buffer_byte(&lexer->word, (uint8_t)*value);
    }
    lexer->cursor = end + 1;
    return true;
}

static bool take_escape(Lexer *lexer)
{
    if (!*++lexer->cursor)
        return false;
    if (*lexer->cursor == '\n')
        lexer->cursor++;
    else
        take_character(lexer);
    return true;
}

static bool take_quoted(Lexer *lexer)
{
    char quote = *lexer->cursor++;
    lexer->is_quoted = true;
    for (bool simple = true; *lexer->cursor != quote;) {
        char c = *lexer->cursor;
        if (!c || (quote == '"' && c == '`'))
            return false;
        if (quote == '"' && c == '$')
            simple = take_dollar(lexer, false);
        else if (quote == '"' && c == '\\' && strchr("$`\"\\\n", lexer->cursor[1]))
            simple = take_escape(lexer);
        else
            take_character(lexer);
        if (!simple)
            return false;
    }
    lexer->cursor++;
    return true;
}

// False if the word needs a shell.
static bool take_word(Lexer *lexer, Strings *words)
{
    const char *start = lexer->cursor;
    lexer->words = words;
    bool simple = !strchr("~>", *start);
    while (simple && !strchr(" \t>", *lexer->cursor)) {
        char c = *lexer->cursor;
        if (c == '"' || c == '\'')
            simple = take_quoted(lexer);
        else if (c == '$')
            simple = take_dollar(lexer, true);
        else if (c == '\\')
            simple = take_escape(lexer);
        else if (strchr("|&;<()`*?[{\n", c))
            simple = false;
        else
            take_character(lexer);
    }
    end_word(lexer);
    bool names_descriptor = *lexer->cursor == '>' && lexer->cursor == start + 1 && is_digit(*start);
    return simple && !names_descriptor;
}

Step shell_parse(Arena *arena, const char *line, Strings settings)
{
    const Step for_shell = {.line = line};
    Step step = for_shell;
    Strings redirects = {0};
    Lexer lexer = {arena, settings, line, buffer_new(arena), false, NULL};
    for (skip_blanks(&lexer); *lexer.cursor && *lexer.cursor != '#'; skip_blanks(&lexer)) {
        // Messages are for the user, wherever the Makefile would have put them.
        if (text_starts(lexer.cursor, "2>&1") && strchr(" \t", lexer.cursor[4])) {
            lexer.cursor += 4;
            continue;
        }
        bool is_redirect = *lexer.cursor == '>';
        if (is_redirect) {
            step.appends = lexer.cursor[1] == '>';
            lexer.cursor += 1 + step.appends;
            skip_blanks(&lexer);
        }
        if (!take_word(&lexer, is_redirect ? &redirects : &step.words) ||
            (is_redirect && redirects.count != 1))
            return for_shell;
    }
    if (step.words.count && is_setting(step.words.items[0]))
        return for_shell;
    if (!step.words.count)
        vec_push(arena, &step.words, ":");
    step.redirect = redirects.count ? redirects.items[0] : NULL;
    return step;
}

const char *shell_quote(Arena *arena, const char *word)
{
    Buffer quoted = buffer_new(arena);
    bool plain = *word;
    buffer_byte(&quoted, '\'');
    for (const char *c = word; *c; c++) {
        plain &= is_word_character(*c) || strchr("-./=+,", *c);
        buffer_add(&quoted, *c == '\'' ? SLICE("'\\''") : (Slice){c, 1});
    }
    buffer_byte(&quoted, '\'');
    return plain ? word : quoted.data;
}

const char *shell_join(Arena *arena, Strings words)
{
    Strings quoted = {0};
    vec_each (word, &words)
        vec_push(arena, &quoted, shell_quote(arena, *word));
    return strings_join(arena, quoted, " ");
}
