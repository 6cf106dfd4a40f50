#include "image/inf.h"

#include "base/path.h"

#include <string.h>
#include <strings.h>

#define AWKWARD " /\\:*?\"<>|"

enum { ACCESS_LOCKED = 0x08, LONGEST_LINE = 4096 };

const char *inf_escape(Arena *arena, const char *text, const char *reserved)
{
    Buffer escaped = buffer_new(arena);
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '%' || strchr(reserved, *c))
            buffer_format(&escaped, "%%%02X", *c);
        else
            buffer_byte(&escaped, *c);
    }
    return buffer_slice(&escaped).data;
}

const char *inf_unescape(Arena *arena, Slice text)
{
    Buffer plain = buffer_new(arena);
    for (size_t i = 0; i < text.size; i++) {
        bool has_room = text.data[i] == '%' && i + 2 < text.size;
        int high = has_room ? hex_digit(text.data[i + 1]) : -1;
        int low = has_room ? hex_digit(text.data[i + 2]) : -1;
        bool is_escape = high >= 0 && low >= 0 && high + low > 0;
        buffer_byte(&plain, is_escape ? (unsigned)(high * 16 + low) : slice_bytes(text)[i]);
        i += is_escape ? 2 : 0;
    }
    return buffer_slice(&plain).data;
}

const char *inf_host_name(Arena *arena, const char *name)
{
    name = short_name(name);
    if (!name[0])
        return "%20";
    bool dot_misleads = name[0] == '.' || path_has_extension(name, ".inf");
    const char *host = inf_escape(arena, name, dot_misleads ? "." AWKWARD : AWKWARD);
    return host[0] == '-' ? text_format(arena, "%%2D%s", host + 1) : host;
}

bool inf_parse_address(Slice text, uint32_t *address)
{
    if (slice_starts(text, SLICE("&")) || slice_starts(text, SLICE("$")))
        text = slice_part(text, 1, SIZE_MAX);
    else if (slice_starts(text, SLICE("0x")) || slice_starts(text, SLICE("0X")))
        text = slice_part(text, 2, SIZE_MAX);
    uint32_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = hex_digit(text.data[i]);
        if (digit < 0)
            return false;
        value = value << 4 | (uint32_t)digit;
    }
    *address = text.size == 6 && value >> 16 == 0xFF ? value | 0xFF000000 : value;
    return text.size >= 1 && text.size <= 8;
}

// A field in quotes keeps them, and may hold spaces.
static Slice next_field(Slice *line)
{
    Slice rest = slice_trim(*line);
    bool quoted = false;
    size_t size = 0;
    for (; size < rest.size && (quoted || (rest.data[size] != ' ' && rest.data[size] != '\t'));
         size++)
        if (rest.data[size] == '"')
            quoted = !size;
    *line = slice_part(rest, size, SIZE_MAX);
    return slice_part(rest, 0, size);
}

static bool is_word(Slice field, const char *word)
{
    return field.size == strlen(word) && strncasecmp(field.data, word, field.size) == 0;
}

// What follows the addresses: [LENGTH [ACCESS]] [KEY=VALUE...] [NEXT NAME]. The length and any
// checksum are passed over, so that the file can be edited without its sidecar.
static bool says_locked(Slice line)
{
    size_t numbers = 0;
    for (Slice field; (field = next_field(&line)).size && !is_word(field, "NEXT");) {
        uint32_t access;
        if (is_word(field, "L") || is_word(field, "Locked"))
            return true;
        if (slice_contains(field, SLICE("=")))
            break;
        if (!inf_parse_address(field, &access))
            return slice_contains(field, SLICE("L")); // access as letters, such as LWR
        if (++numbers == 2)
            return access & ACCESS_LOCKED;
    }
    return false;
}

const char *inf_read(Arena *arena, Slice sidecar, Member *file)
{
    if (text_is_utf16(sidecar))
        return "it is saved as UTF-16; save it as plain text";
    Slice lines = text_normalise(arena, slice_part(sidecar, 0, LONGEST_LINE));
    Slice line = SLICE("");
    slice_split(&lines, '\n', &line);

    Slice name = next_field(&line);
    Slice load = next_field(&line);
    Slice exec = next_field(&line);
    Slice after_exec = line;
    Slice fourth = next_field(&after_exec);
    uint32_t unused;
    // TAPE is a prefix, unless the line only makes sense with it as the name.
    if (slice_equal(name, SLICE("TAPE")) && !inf_parse_address(load, &unused)) {
        name = load;
        load = exec;
        exec = fourth;
        line = after_exec;
    }
    if (!inf_parse_address(load, &file->load) || !inf_parse_address(exec, &file->exec))
        return "it should hold a name, then load and execution addresses in hexadecimal";
    bool quoted = name.size >= 2 && name.data[0] == '"' && name.data[name.size - 1] == '"';
    file->name = quoted ? inf_unescape(arena, slice_part(name, 1, name.size - 2))
                        : slice_string(arena, name);
    file->locked = says_locked(line);
    return NULL;
}

Slice inf_write(Arena *arena, const Member *file)
{
    const char *escaped = inf_escape(arena, file->name, "\"");
    bool is_plain = text_equal(escaped, file->name) && escaped[0] && !strchr(escaped, ' ') &&
                    !text_equal(escaped, "TAPE");
    const char *quote = is_plain ? "" : "\"";
    return slice_of(text_format(arena, "%s%s%s %08X %08X %08zX %02X\n", quote, escaped, quote,
                                file->load, file->exec, file->contents.size,
                                file->locked ? ACCESS_LOCKED : 0));
}
