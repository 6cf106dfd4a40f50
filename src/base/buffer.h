// Bytes being written, and bytes being read. Binary numbers are little-endian.
#pragma once

#include "base/text.h"

// Once anything is reserved, a zero byte follows the data. Earlier slices stay valid on growth.
typedef struct {
    Arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

static inline Buffer buffer_new(Arena *arena)
{
    return (Buffer){.arena = arena};
}

// A buffer that starts with the bytes, and copies them only if it grows.
static inline Buffer buffer_around(Arena *arena, Slice bytes)
{
    return (Buffer){arena, (char *)bytes.data, bytes.size, bytes.size};
}

static inline Slice buffer_slice(const Buffer *buffer)
{
    return (Slice){buffer->data ? buffer->data : "", buffer->size};
}

// Makes room for `extra` more bytes.
void buffer_reserve(Buffer *buffer, size_t extra);

// Appends `size` zero bytes and returns them.
static inline char *buffer_extend(Buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->size <= size)
        buffer_reserve(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_byte(Buffer *buffer, unsigned byte)
{
    *buffer_extend(buffer, 1) = (char)byte;
}

void buffer_add(Buffer *buffer, Slice bytes);
void buffer_text(Buffer *buffer, const char *string);
// Exactly `digits` upper-case hexadecimal digits.
void buffer_hex(Buffer *buffer, uint32_t value, unsigned digits);
void buffer_number(Buffer *buffer, uint64_t value, size_t width);
PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vformat(Buffer *buffer, const char *format,
                                                          va_list arguments);

// Reading past the end gives zeros and sets `overrun`, so a parser checks once, at its end.
typedef struct {
    Slice rest;
    bool overrun;
} Reader;

Slice reader_take(Reader *reader, size_t size);
uint64_t reader_number(Reader *reader, size_t width);
