#include "base/text.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum { CONTROL_Z = 0x1A, LONGEST_SUGGESTION = 64 };

Slice slice_of(const char *string)
{
    return (Slice){string, strlen(string)};
}

Slice slice_part(Slice slice, size_t offset, size_t size)
{
    if (offset > slice.size || !slice.data)
        return SLICE("");
    return (Slice){slice.data + offset, MIN(size, slice.size - offset)};
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

Slice slice_trim(Slice slice)
{
    while (slice.size && is_space(slice.data[0]))
        slice = slice_part(slice, 1, SIZE_MAX);
    while (slice.size && is_space(slice.data[slice.size - 1]))
        slice.size--;
    return slice;
}

bool slice_equal(Slice a, Slice b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

bool slice_starts(Slice slice, Slice prefix)
{
    return slice_equal(slice_part(slice, 0, prefix.size), prefix);
}

bool slice_contains(Slice slice, Slice part)
{
    return slice.size && memmem(slice.data, slice.size, part.data, part.size);
}

bool slice_split(Slice *rest, char separator, Slice *piece)
{
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, separator, rest->size);
    *piece = (Slice){rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = slice_part(*rest, piece->size + 1, SIZE_MAX);
    return true;
}

char *slice_string(Arena *arena, Slice slice)
{
    char *string = arena_alloc(arena, slice.size + 1);
    return slice.size ? memcpy(string, slice.data, slice.size) : string;
}

Slice text_normalise(Arena *arena, Slice saved)
{
    Slice rest =
        slice_starts(saved, SLICE("\xEF\xBB\xBF")) ? slice_part(saved, 3, SIZE_MAX) : saved;
    size_t whole = rest.size;
    while (rest.size && rest.data[rest.size - 1] == CONTROL_Z)
        rest.size--;
    if (rest.size == whole && (!whole || !memchr(rest.data, '\r', whole)))
        return rest;

    Buffer plain = buffer_new(arena);
    buffer_reserve(&plain, rest.size);
    const char *end = rest.data + rest.size;
    for (Slice piece; slice_split(&rest, '\r', &piece);) {
        buffer_add(&plain, piece);
        if (piece.data + piece.size < end && !slice_starts(rest, SLICE("\n")))
            buffer_byte(&plain, '\n');
    }
    return buffer_slice(&plain);
}

bool text_is_utf16(Slice saved)
{
    return slice_starts(saved, SLICE("\xFF\xFE")) || slice_starts(saved, SLICE("\xFE\xFF"));
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_starts(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

char *text_vformat(Arena *arena, const char *format, va_list arguments)
{
    Buffer text = buffer_new(arena);
    buffer_vformat(&text, format, arguments);
    return text.data;
}

char *text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool strings_contain(Strings strings, const char *string)
{
    vec_each (item, &strings)
        if (text_equal(*item, string))
            return true;
    return false;
}

void strings_add(Arena *arena, Strings *strings, const char *string)
{
    if (!strings_contain(*strings, string))
        vec_push(arena, strings, string);
}

Strings strings_from(Strings strings, size_t first)
{
    if (first >= strings.count)
        return (Strings){0};
    return (Strings){.items = strings.items + first, .count = strings.count - first};
}

char *strings_join(Arena *arena, Strings strings, const char *separator)
{
    Buffer joined = buffer_new(arena);
    vec_each (item, &strings) {
        buffer_text(&joined, item == strings.items ? "" : separator);
        buffer_text(&joined, *item);
    }
    return slice_string(arena, buffer_slice(&joined));
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings strings)
{
    if (strings.count)
        qsort(strings.items, strings.count, sizeof(const char *), compare_strings);
}

// Edits that turn `a` into `b`, ignoring case. Swapping two neighbours is one edit.
static size_t edit_distance(Slice a, Slice b)
{
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            int best = (int)(i + j);
            if (i && j) {
                bool differs = upper_case(a.data[i - 1]) != upper_case(b.data[j - 1]);
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + differs);
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    Slice word = slice_of(suggestion->word);
    Slice other = slice_of(candidate);
    size_t allowed = word.size / 3;
    if (MAX(word.size, other.size) > LONGEST_SUGGESTION ||
        MAX(word.size, other.size) - MIN(word.size, other.size) > allowed)
        return;
    size_t distance = edit_distance(word, other);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion)
{
    return suggestion->best ? text_format(arena, "; did you mean '%s'?", suggestion->best) : "";
}

size_t slice_span_unquoted(Slice text, const char *stops)
{
    bool is_quoted = false;
    size_t at = 0;
    for (; at < text.size && text.data[at] != '\n' && text.data[at] != '\r'; at++) {
        char c = text.data[at];
        if (c == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && c == '\'' && at + 2 < text.size && text.data[at + 2] == '\'')
            at += 2;
        else if (!is_quoted && c && strchr(stops, c))
            break;
    }
    return at;
}
