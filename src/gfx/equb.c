#include "gfx/equb.h"

#include <string.h>
#include <strings.h>

#define HEADING "\\ Written by lave gfx"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define KEYWORD "EQUB"

enum { VALUES_ON_A_LINE = 8 };

// The text is kept as it was saved, so that all but the numbers can be written back untouched.
typedef struct {
    const char *path;
    Slice source;
    size_t at;
} Cursor;

static char peek(const Cursor *cursor)
{
    if (cursor->at >= cursor->source.size)
        return '\0';
    return cursor->source.data[cursor->at];
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_comment(char c)
{
    return c == ';' || c == '\\';
}

static void skip_any(Cursor *cursor, const char *characters)
{
    while (peek(cursor) && strchr(characters, peek(cursor)))
        cursor->at++;
}

static void skip_to_line_end(Cursor *cursor)
{
    while (cursor->at < cursor->source.size && !is_line_end(peek(cursor)))
        cursor->at++;
}

static void skip_to_statement(Cursor *cursor)
{
    for (skip_any(cursor, " \t\r\n:"); is_comment(peek(cursor)); skip_any(cursor, " \t\r\n:"))
        skip_to_line_end(cursor);
}

static size_t line_start(Slice source, size_t at)
{
    while (at > 0 && !is_line_end(source.data[at - 1]))
        at--;
    return at;
}

static Location locate(Cursor cursor)
{
    const char *text = cursor.source.data;
    size_t start = line_start(cursor.source, cursor.at);
    Location location = {.file = cursor.path, 1, (unsigned)(cursor.at - start + 1)};
    for (size_t i = 0; i < start; i++)
        location.line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    skip_to_line_end(&cursor);
    location.text = (Slice){text + start, cursor.at - start};
    return location;
}

static Slice take_name(Cursor *cursor)
{
    size_t start = cursor->at;
    while (is_word_character(peek(cursor)))
        cursor->at++;
    skip_any(cursor, "%$");
    return slice_part(cursor->source, start, cursor->at - start);
}

// Moves to the dot of the next label.
static bool skip_to_label(Cursor *cursor)
{
    for (;;) {
        skip_to_statement(cursor);
        if (cursor->at >= cursor->source.size || peek(cursor) == '.')
            return peek(cursor) == '.';
        // A brace is a statement by itself.
        Slice rest = slice_part(cursor->source, cursor->at, SIZE_MAX);
        size_t size = slice_span_unquoted(rest, ":;\\{}");
        cursor->at += size ? size : 1;
    }
}

// Moves just past the label.
static bool find_label(Diagnostics *diagnostics, Cursor *cursor, const char *label, Location *found)
{
    Suggestion suggestion = {.word = label};
    size_t count = 0;
    for (Cursor scan = *cursor; skip_to_label(&scan);) {
        Cursor start = scan;
        skip_any(&scan, ".*^");
        const char *name = slice_string(diagnostics->arena, take_name(&scan));
        if (!text_equal(name, label)) {
            suggestion_offer(&suggestion, name);
            continue;
        }
        if (count++)
            return report_error(diagnostics, locate(start),
                                "'%s' is on line %u too, so it is not clear which is meant", label,
                                found->line);
        *found = locate(start);
        *cursor = scan;
    }
    return count || report_error(diagnostics, IN_FILE(cursor->path), "there is no label '%s'%s",
                                 label, suggestion_text(diagnostics->arena, &suggestion));
}

static bool take_byte(Cursor *cursor, unsigned *byte)
{
    char prefix = peek(cursor);
    int base = prefix == '&' || prefix == '$' ? 16 : prefix == '%' ? 2 : 10;
    cursor->at += base != 10;
    size_t start = cursor->at;
    for (*byte = 0; *byte <= 0xFF; cursor->at++) {
        int digit = hex_digit(peek(cursor));
        if (digit >= 0 && digit < base)
            *byte = *byte * (unsigned)base + (unsigned)digit;
        else if (peek(cursor) != '_' || cursor->at == start)
            return cursor->at > start;
    }
    return false;
}

static bool read_statement(Diagnostics *diagnostics, Cursor *cursor, Buffer *bytes,
                           EqubStatement *statement)
{
    *statement = (EqubStatement){.start = cursor->at};
    for (cursor->at += strlen(KEYWORD);; cursor->at++) {
        skip_any(cursor, " \t");
        Cursor value = *cursor;
        unsigned byte;
        bool is_byte = take_byte(cursor, &byte);
        statement->end = cursor->at;
        skip_any(cursor, " \t");
        // This also matches the zero at the end of the text.
        if (!is_byte || !strchr(",:;\\}\r\n\x1A", peek(cursor)))
            return report_error(diagnostics, locate(value),
                                "lave gfx reads only plain numbers from 0 to 255");
        if (statement->count++ == 0)
            statement->first_value = value.at;
        buffer_byte(bytes, byte);
        if (peek(cursor) != ',')
            return true;
    }
}

static bool at_keyword(const Cursor *cursor)
{
    Slice word = slice_part(cursor->source, cursor->at, strlen(KEYWORD));
    return word.size == strlen(KEYWORD) && strncasecmp(word.data, KEYWORD, word.size) == 0;
}

bool equb_read(Diagnostics *diagnostics, const char *path, Slice source, const char *label,
               EqubBlock *block)
{
    if (text_is_utf16(source))
        return report_error(diagnostics, IN_FILE(path), "this is UTF-16; save it as UTF-8");
    *block = (EqubBlock){.source = source, .location = IN_FILE(path)};
    Cursor cursor = {path, source, 0};
    if (slice_starts(source, SLICE(BYTE_ORDER_MARK)))
        cursor.at = strlen(BYTE_ORDER_MARK);
    if (label && !find_label(diagnostics, &cursor, label, &block->location))
        return false;

    Buffer bytes = buffer_new(diagnostics->arena);
    for (skip_to_statement(&cursor); at_keyword(&cursor); skip_to_statement(&cursor)) {
        EqubStatement statement;
        if (!read_statement(diagnostics, &cursor, &bytes, &statement))
            return false;
        vec_push(diagnostics->arena, &block->statements, statement);
    }
    block->bytes = buffer_slice(&bytes);
    return bytes.size || report_error(diagnostics, locate(cursor), "expected EQUB data%s",
                                      label ? "" : "; name a label as FILE@LABEL");
}

// `style` is how a number began: its prefix, or a decimal digit.
static void write_values(Buffer *out, Slice bytes, char style)
{
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned byte = slice_bytes(bytes)[i];
        if (i)
            buffer_text(out, ", ");
        if (is_digit(style)) {
            buffer_format(out, "%u", byte);
            continue;
        }
        buffer_byte(out, (unsigned char)style);
        if (style != '%')
            buffer_hex(out, byte, 2);
        for (int bit = 7; style == '%' && bit >= 0; bit--)
            buffer_byte(out, '0' + (byte >> bit & 1));
    }
}

// `opening` starts each line, from the end of the one before.
static void write_lines(Buffer *out, Slice bytes, const char *opening, char style)
{
    for (size_t at = 0; at < bytes.size; at += VALUES_ON_A_LINE) {
        buffer_text(out, opening);
        write_values(out, slice_part(bytes, at, VALUES_ON_A_LINE), style);
    }
}

// The line end and indent before a statement, to begin more like it.
static const char *opening_like(Arena *arena, Slice source, const EqubStatement *statement)
{
    Cursor indent = {.source = source, .at = line_start(source, statement->start)};
    size_t start = indent.at;
    skip_any(&indent, " \t");
    const char *line_end = slice_contains(source, SLICE("\r\n")) ? "\r\n"
                           : slice_contains(source, SLICE("\r")) ? "\r"
                                                                 : "\n";
    return text_format(arena, "%s%.*s" KEYWORD " ", line_end, (int)(indent.at - start),
                       source.data + start);
}

typedef struct {
    Buffer out;
    Cursor copied; // how much of the source has been dealt with
} Rewriter;

static void copy_to(Rewriter *rewriter, size_t end)
{
    Cursor *copied = &rewriter->copied;
    buffer_add(&rewriter->out, slice_part(copied->source, copied->at, end - copied->at));
    copied->at = end;
}

// A statement that has a line to itself takes the line with it.
static void drop_statement(Rewriter *rewriter, const EqubStatement *statement)
{
    Slice source = rewriter->copied.source;
    Cursor after = {.source = source, .at = statement->end};
    skip_any(&after, " \t");
    size_t start = line_start(source, statement->start);
    bool alone = slice_trim(slice_part(source, start, statement->start - start)).size == 0 &&
                 is_line_end(peek(&after));
    if (alone) {
        after.at += peek(&after) == '\r';
        after.at += peek(&after) == '\n';
    }
    copy_to(rewriter, alone ? start : statement->start);
    rewriter->copied.at = after.at;
}

Slice equb_replace(Arena *arena, const EqubBlock *block, Slice bytes)
{
    Slice source = block->source;
    Rewriter rewriter = {buffer_new(arena), {.source = source}};
    size_t done = 0;
    vec_each (statement, &block->statements) {
        Slice values = slice_part(bytes, done, statement->count);
        if (values.size == 0) {
            drop_statement(&rewriter, statement);
        } else if (!slice_equal(values, slice_part(block->bytes, done, statement->count))) {
            copy_to(&rewriter, statement->first_value);
            write_values(&rewriter.out, values, source.data[statement->first_value]);
            rewriter.copied.at = statement->end;
        }
        done += statement->count;
    }

    if (done < bytes.size) {
        const EqubStatement *last = vec_last(&block->statements);
        // A comment stays with its own line, but another statement must follow the new bytes.
        Cursor end = {.source = source, .at = last->end};
        skip_any(&end, " \t");
        if (is_comment(peek(&end)))
            skip_to_line_end(&end);
        copy_to(&rewriter, end.at);
        write_lines(&rewriter.out, slice_part(bytes, done, bytes.size - done),
                    opening_like(arena, source, last), source.data[last->first_value]);
    }
    copy_to(&rewriter, source.size);
    return buffer_slice(&rewriter.out);
}

Slice equb_write(Arena *arena, Slice bytes)
{
    Buffer out = buffer_new(arena);
    buffer_text(&out, HEADING ". Edit the picture and not this file.\n");
    write_lines(&out, bytes, "\n    " KEYWORD " ", '&');
    buffer_byte(&out, '\n');
    return buffer_slice(&out);
}

bool equb_wrote(Slice source)
{
    return slice_starts(source, SLICE(HEADING));
}
