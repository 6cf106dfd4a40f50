#include "basic/detokenise.h"

#include "basic/tokens.h"

size_t basic_program_size(Slice bytes)
{
    const uint8_t *data = slice_bytes(bytes);
    for (size_t at = 0; at + 2 <= bytes.size && data[at] == '\r'; at += data[at + 3]) {
        if (data[at + 1] & END_OF_PROGRAM)
            return at + 2;
        if (at + LINE_HEADER > bytes.size || data[at + 3] < LINE_HEADER)
            break;
    }
    return 0;
}

// Text can start with a carriage return too, but has no control character or token just after it.
bool basic_looks_tokenised(Slice bytes)
{
    if (bytes.size < 2 || bytes.data[0] != '\r')
        return false;
    uint8_t high = slice_bytes(bytes)[1];
    return basic_program_size(bytes) || high < '\t' || high & END_OF_PROGRAM;
}

void basic_list_text(Slice text, Buffer *out, uint32_t *offsets)
{
    const uint8_t *bytes = slice_bytes(text);
    bool quoted = false;
    bool is_plain = false; // the rest was never tokenised, so high bytes are characters
    bool at_statement_start = true;
    for (size_t i = 0, size = 1; i < text.size; i += size, size = 1) {
        uint8_t c = bytes[i];
        uint32_t offset = (uint32_t)out->size;
        bool is_token = c >= TOKEN_AND && !quoted && !is_plain;
        const char *spelling = is_token ? token_spelling(c) : NULL;
        if (is_token && c == TOKEN_LINE_NUMBER && i + 3 < text.size) {
            buffer_format(out, "%u", line_reference_at(bytes + i + 1));
            size = 4;
        } else if (spelling) {
            buffer_text(out, spelling);
        } else {
            buffer_byte(out, c == '\n' ? ' ' : c);
        }
        for (size_t j = 0; offsets && j < size; j++)
            offsets[i + j] = offset;

        quoted ^= c == '"';
        if (quoted || c == ' ')
            continue;
        is_plain |= c == TOKEN_REM || c == TOKEN_DATA || (c == '*' && at_statement_start);
        at_statement_start = c == ':' || c == TOKEN_THEN || c == TOKEN_ELSE;
    }
}

void basic_list(Slice program, Buffer *out, uint32_t *offsets)
{
    const uint8_t *bytes = slice_bytes(program);
    for (size_t at = 0; !(bytes[at + 1] & END_OF_PROGRAM); at += bytes[at + 3]) {
        size_t size = bytes[at + 3];
        buffer_format(out, "%5u", line_number_at(bytes + at));
        basic_list_text(slice_part(program, at + LINE_HEADER, size - LINE_HEADER), out,
                        offsets ? offsets + at + LINE_HEADER : NULL);
        if (offsets)
            offsets[at + size] = (uint32_t)out->size;
        buffer_byte(out, '\n');
    }
}
