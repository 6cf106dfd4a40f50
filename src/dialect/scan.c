// Splits a file into statements. Most of a real source is comments, which memchr skips.
#include "dialect/syntax.h"

#include <string.h>

enum { ENDS_STATEMENT = 1, OPENS_QUOTE = 2 };

static const uint8_t classes[256] = {
    ['\0'] = ENDS_STATEMENT, ['\n'] = ENDS_STATEMENT, [':'] = ENDS_STATEMENT,
    [';'] = ENDS_STATEMENT,  ['\\'] = ENDS_STATEMENT, ['{'] = ENDS_STATEMENT,
    ['}'] = ENDS_STATEMENT,  ['"'] = OPENS_QUOTE,     ['\''] = OPENS_QUOTE,
};

size_t scan_name(const char *text)
{
    if (!is_letter(*text) && *text != '_')
        return 0;
    size_t size = 1;
    while (is_word_character(text[size]))
        size++;
    return size + (text[size] == '%' || text[size] == '$');
}

bool scan_at_statement_end(const char *text)
{
    return classes[(uint8_t)*scan_spaces(text)] == ENDS_STATEMENT;
}

static const char *skip_quoted(const char *c)
{
    if (*c == '\'')
        return c[1] && c[1] != '\n' && c[2] == '\'' ? c + 3 : c + 1;
    c += 1 + strcspn(c + 1, "\"\n");
    return c + (*c == '"');
}

static const char *skip_statement(const char *c)
{
    if (*c == '{' || *c == '}' || !*c)
        return c + 1;
    if (*c == '.') {
        c += 1 + (c[1] == '*' || c[1] == '^');
        if (scan_name(c))
            return c + scan_name(c);
    }
    for (;;) {
        while (!classes[(uint8_t)*c])
            c++;
        if (classes[(uint8_t)*c] == ENDS_STATEMENT)
            return c;
        c = skip_quoted(c);
    }
}

bool scan_statements(Arena *arena, const SourceFile *file, size_t *room, Statement **first)
{
    Statement **link = first;
    bool starts_line = true;
    const char *end = file->text.data + file->text.size;
    for (const char *c = file->text.data; c && (c = scan_spaces(c)) < end;) {
        if (*c == ';' || *c == '\\') {
            c = memchr(c, '\n', (size_t)(end - c));
        } else if (*c == '\n' || *c == ':') {
            starts_line |= *c++ == '\n';
        } else if (!*room) {
            return false;
        } else {
            --*room;
            Statement *statement = NEW(arena, Statement);
            statement->position = file->base + (Position)(c - file->text.data);
            statement->starts_line = starts_line;
            *link = statement;
            link = &statement->next;
            starts_line = false;
            c = skip_statement(c);
        }
    }
    return true;
}
