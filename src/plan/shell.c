#include "plan/shell.h"

#include "plan/settings.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Strings settings;
    const char *cursor;
    Buffer word;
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

// Acorn names such as "$.BOOT" hold a dollar sign that expands to nothing but itself.
static bool take_dollar(Lexer *lexer)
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
    buffer_text(&lexer->word, value);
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
    for (bool simple = true; *lexer->cursor != quote;) {
        char c = *lexer->cursor;
        if (!c || (quote == '"' && c == '`'))
            return false;
        if (quote == '"' && c == '$')
            simple = take_dollar(lexer);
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

// Null if the word needs a shell.
static const char *take_word(Lexer *lexer)
{
    lexer->word = buffer_new(lexer->arena);
    const char *start = lexer->cursor;
    if (strchr("~>", *start))
        return NULL;
    for (bool simple = true; !strchr(" \t>", *lexer->cursor);) {
        char c = *lexer->cursor;
        if (c == '"' || c == '\'')
            simple = take_quoted(lexer);
        else if (c == '$')
            simple = take_dollar(lexer);
        else if (c == '\\')
            simple = take_escape(lexer);
        else if (strchr("|&;<()`*?[{\n", c))
            simple = false;
        else
            take_character(lexer);
        if (!simple)
            return NULL;
    }
    bool names_descriptor = *lexer->cursor == '>' && lexer->cursor == start + 1 && is_digit(*start);
    return names_descriptor ? NULL : buffer_slice(&lexer->word).data;
}

Step shell_parse(Arena *arena, const char *line, Strings settings)
{
    const Step for_shell = {.line = line};
    Step step = for_shell;
    Lexer lexer = {arena, settings, line, {0}};
    for (skip_blanks(&lexer); *lexer.cursor && *lexer.cursor != '#'; skip_blanks(&lexer)) {
        bool redirects = *lexer.cursor == '>';
        if (redirects) {
            step.appends = lexer.cursor[1] == '>';
            lexer.cursor += 1 + step.appends;
            skip_blanks(&lexer);
        }
        const char *word = take_word(&lexer);
        if (!word || (redirects && step.redirect) ||
            (!redirects && !step.words.count && is_setting(word)))
            return for_shell;
        if (redirects)
            step.redirect = word;
        else
            vec_push(arena, &step.words, word);
    }
    if (!step.words.count)
        vec_push(arena, &step.words, ":");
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
