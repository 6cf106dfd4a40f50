#include "basic/tokenise.h"

#include "basic/detokenise.h"
#include "basic/tokens.h"

#include <string.h>

typedef struct {
    Slice rest;
    Buffer *out;
    bool at_statement_start;
    bool wants_line_number;
} Tokeniser;

static bool is_upper_hex_digit(int c)
{
    return is_digit(c) || (c >= 'A' && c <= 'F');
}

static bool is_number_character(int c)
{
    return is_digit(c) || c == '.';
}

static bool is_not_quote(int c)
{
    return c != '"';
}

static size_t run_length(Slice text, size_t from, bool (*belongs)(int))
{
    while (from < text.size && belongs(slice_bytes(text)[from]))
        from++;
    return from;
}

static void skip(Tokeniser *t, size_t count)
{
    t->rest = slice_part(t->rest, count, SIZE_MAX);
}

static void copy(Tokeniser *t, size_t count)
{
    buffer_add(t->out, slice_part(t->rest, 0, count));
    skip(t, count);
}

static void set_state(Tokeniser *t, bool at_statement_start)
{
    t->at_statement_start = at_statement_start;
    t->wants_line_number = false;
}

// The value of the digits that start the text, which stops growing once it is too high.
static unsigned line_number(Slice text)
{
    unsigned number = 0;
    for (size_t i = 0; i < text.size && is_digit(text.data[i]) && number <= HIGHEST_LINE_NUMBER;
         i++)
        number = number * 10 + (unsigned)(text.data[i] - '0');
    return number;
}

static void take_number(Tokeniser *t)
{
    unsigned number = line_number(t->rest);
    if (!t->wants_line_number || t->rest.data[0] == '.' || number > HIGHEST_LINE_NUMBER) {
        copy(t, run_length(t->rest, 0, is_number_character));
        set_state(t, false);
        return;
    }
    unsigned low = number & 0xFF;
    unsigned high = number >> 8;
    buffer_byte(t->out, TOKEN_LINE_NUMBER);
    buffer_byte(t->out, ((low & 0xC0) >> 2 | (high & 0xC0) >> 4) ^ 0x54);
    buffer_byte(t->out, (low & 0x3F) | 0x40);
    buffer_byte(t->out, (high & 0x3F) | 0x40);
    skip(t, run_length(t->rest, 0, is_digit));
}

// The keyword that starts the text, in full or cut short by a dot, and how much text it takes.
static const Keyword *find_keyword(Slice text, size_t *size)
{
    for (const Keyword *keyword = basic_keywords; keyword < basic_keywords + basic_keyword_count;
         keyword++) {
        size_t same = 0;
        while (same < text.size && keyword->spelling[same] &&
               keyword->spelling[same] == text.data[same])
            same++;
        int next = same < text.size ? slice_bytes(text)[same] : 0;
        if (!keyword->spelling[same]) {
            *size = same;
            return keyword->flags & KEYWORD_WHOLE_WORD && is_basic_name_character(next) ? NULL
                                                                                        : keyword;
        }
        if (same && next == '.') {
            *size = same + 1;
            return keyword;
        }
    }
    return NULL;
}

static void take_word(Tokeniser *t)
{
    size_t size = 0;
    const Keyword *keyword = find_keyword(t->rest, &size);
    if (!keyword) {
        copy(t, run_length(t->rest, 0, is_basic_name_character));
        set_state(t, false);
        return;
    }
    bool assigned = keyword->flags & KEYWORD_PSEUDO_VARIABLE && t->at_statement_start;
    buffer_byte(t->out, keyword->token + (assigned ? TOKEN_ASSIGNMENT_OFFSET : 0U));
    skip(t, size);
    if (keyword->flags & (KEYWORD_MID_STATEMENT | KEYWORD_STARTS_STATEMENT))
        set_state(t, keyword->flags & KEYWORD_STARTS_STATEMENT);
    if (keyword->flags & KEYWORD_NAME_FOLLOWS)
        copy(t, run_length(t->rest, 0, is_basic_name_character));
    if (keyword->flags & KEYWORD_LINE_NUMBERS_FOLLOW)
        t->wants_line_number = true;
    if (keyword->flags & KEYWORD_TEXT_FOLLOWS)
        copy(t, SIZE_MAX);
}

void basic_tokenise_text(Slice text, bool at_statement_start, Buffer *out)
{
    for (Tokeniser t = {text, out, at_statement_start, false}; t.rest.size;) {
        int c = slice_bytes(t.rest)[0];
        if (c == ' ' || c == ',') {
            copy(&t, 1);
        } else if (c == '"') {
            copy(&t, run_length(t.rest, 1, is_not_quote) + 1);
        } else if (c == '&') {
            copy(&t, run_length(t.rest, 1, is_upper_hex_digit));
        } else if (c == '*' && t.at_statement_start) {
            copy(&t, SIZE_MAX);
        } else if (is_number_character(c)) {
            take_number(&t);
        } else if (is_basic_name_character(c)) {
            take_word(&t);
        } else {
            copy(&t, 1);
            set_state(&t, c == ':');
        }
    }
}

static bool is_space(int c)
{
    return c == ' ';
}

bool basic_tokenise(const char *path, Slice listing, Slice *program, Diagnostics *diagnostics)
{
    if (text_is_utf16(listing))
        return report_error(diagnostics, IN_FILE(path), "this is UTF-16 text; save it as UTF-8");
    Buffer out = buffer_new(diagnostics->arena);
    Slice rest = text_normalise(diagnostics->arena, listing);
    Location at = {.file = path};
    int stored = -1; // blank lines take numbers, but do not stand in the way of a numbered line
    for (int previous = -1; slice_split(&rest, '\n', &at.text);) {
        at.line++;
        Slice text = at.text;
        Slice numbered = slice_part(text, run_length(text, 0, is_space), SIZE_MAX);
        size_t digits = run_length(numbered, 0, is_digit);
        int number = digits ? (int)line_number(numbered) : MAX(previous, 0) + 1;
        text = slice_part(numbered, digits, SIZE_MAX);
        if (number <= stored)
            return report_error(diagnostics, at, "line %d cannot follow line %d", number, stored);
        if (number > HIGHEST_LINE_NUMBER)
            return report_error(diagnostics, at, "line numbers stop at %d", HIGHEST_LINE_NUMBER);
        previous = number;
        if (!text.size)
            continue;
        stored = number;

        size_t start = out.size;
        memcpy(buffer_extend(&out, LINE_HEADER), (char[]){'\r', (char)(number >> 8), (char)number},
               3);
        basic_tokenise_text(text, true, &out);
        size_t size = out.size - start;
        if (size > LONGEST_LINE)
            return report_error(diagnostics, at, "line %d is too long for BASIC by %zu byte%s",
                                number, size - LONGEST_LINE, plural(size - LONGEST_LINE));
        out.data[start + 3] = (char)size;
    }
    buffer_add(&out, SLICE("\r\xFF"));
    *program = buffer_slice(&out);
    return true;
}

// BASIC knows no tab or no-break space, and its pound sign has the backtick's code.
static Slice as_typed(Arena *arena, Slice listing)
{
    Buffer typed = buffer_new(arena);
    bool quoted = false;
    for (size_t i = 0; i < listing.size; i++) {
        char c = listing.data[i];
        quoted = c == '"' ? !quoted : quoted && c != '\n' && c != '\r';
        Slice rest = slice_part(listing, i, SIZE_MAX);
        bool is_pound = slice_starts(rest, SLICE("\xC2\xA3"));
        bool is_no_break = slice_starts(rest, SLICE("\xC2\xA0"));
        bool is_blank = is_no_break || (c == '\t' && !quoted);
        buffer_byte(&typed, is_pound ? '`' : is_blank ? ' ' : (uint8_t)c);
        i += is_pound || is_no_break;
    }
    return buffer_slice(&typed);
}

bool basic_read(const char *path, Slice contents, Slice *program, Diagnostics *diagnostics)
{
    *program = slice_part(contents, 0, basic_program_size(contents));
    if (program->size)
        return true;
    if (basic_looks_tokenised(contents))
        return report_error(diagnostics, IN_FILE(path),
                            "this BASIC program is damaged or cut short");
    if (!text_is_utf16(contents) && slice_contains(contents, (Slice){"", 1}))
        return report_error(diagnostics, IN_FILE(path), "this is neither a BASIC program nor text");
    return basic_tokenise(path, as_typed(diagnostics->arena, contents), program, diagnostics);
}
