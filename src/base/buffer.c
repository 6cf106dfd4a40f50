#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

void buffer_reserve(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->size > extra)
        return;
    buffer->capacity = MAX(buffer->capacity * 2, buffer->size + extra + 32);
    char *data = arena_alloc(buffer->arena, buffer->capacity);
    buffer->data = buffer->size ? memcpy(data, buffer->data, buffer->size) : data;
}

void buffer_add(Buffer *buffer, Slice bytes)
{
    char *to = buffer_extend(buffer, bytes.size);
    if (bytes.size)
        memcpy(to, bytes.data, bytes.size);
}

void buffer_text(Buffer *buffer, const char *string)
{
    buffer_add(buffer, slice_of(string));
}

void buffer_hex(Buffer *buffer, uint32_t value, unsigned digits)
{
    for (char *to = buffer_extend(buffer, digits); digits--; value >>= 4)
        to[digits] = "0123456789ABCDEF"[value & 15];
}

void buffer_number(Buffer *buffer, uint64_t value, size_t width)
{
    for (; width--; value >>= 8)
        buffer_byte(buffer, value & 0xFF);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char small[256];
    size_t size = (size_t)vsnprintf(small, sizeof small, format, arguments);
    if (size < sizeof small)
        buffer_add(buffer, (Slice){small, size});
    else
        (void)vsnprintf(buffer_extend(buffer, size), size + 1, format, again);
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

Slice reader_take(Reader *reader, size_t size)
{
    Slice taken = slice_part(reader->rest, 0, size);
    reader->overrun |= taken.size < size;
    reader->rest = slice_part(reader->rest, taken.size, SIZE_MAX);
    return taken;
}

uint64_t reader_number(Reader *reader, size_t width)
{
    Slice bytes = reader_take(reader, width);
    uint64_t value = 0;
    for (size_t i = bytes.size; i--;)
        value = value << 8 | slice_bytes(bytes)[i];
    return value;
}
