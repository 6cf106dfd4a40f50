#include "base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size)
{
    size_t count = *capacity;
    *capacity = MAX(count * 2, (size_t)8);
    void *grown = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
