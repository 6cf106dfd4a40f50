// Runs of bytes, and the string operations that libc lacks.
#pragma once

#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Bytes that belong to someone else: text or binary, not always terminated.
typedef struct {
    const char *data;
    size_t size;
} Slice;

#define SLICE(literal) ((Slice){(literal), sizeof(literal) - 1})
// The arguments of a "%.*s" conversion.
#define SLICE_ARGS(slice) (int)(slice).size, (slice).data

static inline const uint8_t *slice_bytes(Slice slice)
{
    return (const uint8_t *)slice.data;
}

static inline bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(int c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_word_character(int c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline char upper_case(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 0x20 : c);
}

// The value of a hexadecimal digit, or -1.
static inline int hex_digit(char c)
{
    char upper = upper_case(c);
    return is_digit(c) ? c - '0' : upper >= 'A' && upper <= 'F' ? upper - 'A' + 10 : -1;
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

Slice slice_of(const char *string);
// Clips the range to the slice.
Slice slice_part(Slice slice, size_t offset, size_t size);
Slice slice_trim(Slice slice);
bool slice_equal(Slice a, Slice b);
bool slice_starts(Slice slice, Slice prefix);
bool slice_contains(Slice slice, Slice part);
// Moves the text before the next `separator` out of `rest`. False once `rest` is empty.
bool slice_split(Slice *rest, char separator, Slice *piece);
// How much of a line of 6502 source comes before any of `stops` that is not in a "string" or a
// 'c'haracter.
size_t slice_span_unquoted(Slice text, const char *stops);
char *slice_string(Arena *arena, Slice slice);

// Text as editors save it, made plain: LF line ends, no byte order mark, no final Ctrl-Z. The
// result is terminated if the input is.
Slice text_normalise(Arena *arena, Slice saved);
bool text_is_utf16(Slice saved);

bool text_equal(const char *a, const char *b);
bool text_starts(const char *string, const char *prefix);
PRINTF_LIKE(2) char *text_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *text_vformat(Arena *arena, const char *format,
                                                         va_list arguments);

bool strings_contain(Strings strings, const char *string);
// Appends the string unless it is there already.
void strings_add(Arena *arena, Strings *strings, const char *string);
Strings strings_from(Strings strings, size_t first);
char *strings_join(Arena *arena, Strings strings, const char *separator);
void strings_sort(Strings strings);

// Finds the likeliest intended spelling: set `word`, offer each candidate, then read `best`.
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
// "; did you mean 'best'?", or nothing.
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);
