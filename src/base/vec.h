// Growable arrays in an arena. A zeroed one is empty. Growth moves the items.
#pragma once

#include "base/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

typedef VEC(const char *) Strings;

// A C array of strings, as Strings.
#define STRINGS(array) ((Strings){(array), COUNT(array), 0})

void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

// The item is evaluated after the array has grown, and must not itself push to the array.
#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        if ((vec)->count >= (vec)->capacity) {                                                     \
            (vec)->capacity = (vec)->count;                                                        \
            (vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity,                       \
                                    sizeof(__typeof__(*(vec)->items)));                            \
        }                                                                                          \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                \
        (vec)->count++;                                                                            \
    } while (0)

#define vec_last(vec) (&(vec)->items[(vec)->count - 1])

// Declares `item`, a pointer to each element in turn.
#define vec_each(item, vec)                                                                        \
    for (__typeof__(*(vec)->items) *item = (vec)->items; /* NOLINT(bugprone-macro-parentheses) */  \
         (item) && (item) < (vec)->items + (vec)->count; (item)++)
