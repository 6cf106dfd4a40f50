#include "verify/describe.h"

enum { MOST_SHOWN = 8 };

static void add_bytes(Buffer *out, Slice bytes)
{
    for (size_t i = 0; i < MIN(bytes.size, (size_t)MOST_SHOWN); i++) {
        buffer_text(out, i ? " " : "");
        buffer_hex(out, slice_bytes(bytes)[i], 2);
    }
    buffer_text(out, bytes.size > MOST_SHOWN ? " ..." : "");
}

const char *describe_bytes(Arena *arena, Code code, size_t offset, size_t size,
                           const Opcodes *opcodes, bool as_instruction)
{
    Slice rest = slice_part(code.bytes, offset, SIZE_MAX);
    if (!rest.size)
        return "nothing";
    Buffer out = buffer_new(arena);
    Form form = opcodes && as_instruction ? opcodes->form_of[slice_bytes(rest)[0]] : FORM_NONE;
    if (form == FORM_NONE || form_size(form) > rest.size) {
        add_bytes(&out, slice_part(rest, 0, MAX(size, (size_t)1)));
        return out.data;
    }
    Reader reader = {slice_part(rest, 1, SIZE_MAX), false};
    unsigned operand = (unsigned)reader_number(&reader, form_size(form) - 1);
    if (form_mode(form) == MODE_RELATIVE)
        operand = (unsigned)((int)(code.origin + offset) + 2 + (int8_t)operand);
    buffer_text(&out, isa_name(form_mnemonic(form)));
    isa_write_operand(&out, form_mode(form), operand);
    buffer_text(&out, " (");
    add_bytes(&out, slice_part(rest, 0, form_size(form)));
    buffer_byte(&out, ')');
    return out.data;
}

const char *describe_edit(Arena *arena, Edit edit)
{
    size_t built = edit.built_size;
    size_t expected = edit.expected_size;
    if (!expected)
        return text_format(arena, "%zu byte%s inserted", built, plural(built));
    if (!built)
        return text_format(arena, "%zu byte%s removed", expected, plural(expected));
    return text_format(arena, "%zu byte%s became %zu", expected, plural(expected), built);
}

size_t first_difference(Slice a, Slice b)
{
    size_t offset = 0;
    while (offset < MIN(a.size, b.size) && a.data[offset] == b.data[offset])
        offset++;
    return offset;
}

size_t count_differences(Slice a, Slice b)
{
    size_t count = MAX(a.size, b.size) - MIN(a.size, b.size);
    for (size_t i = 0; i < MIN(a.size, b.size); i++)
        count += a.data[i] != b.data[i];
    return count;
}
