#include "base/arena.h"

#include "base/os.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK = 256 << 10,
    LARGEST_BLOCK = 8 << 20,
#ifdef LAVE_SANITIZE
    RED_ZONE = 16,
#else
    RED_ZONE = 0,
#endif
};

typedef struct Block {
    struct Block *previous;
    size_t size;
} Block;

struct Arena {
    Block *blocks;
    char *next;
    char *end;
    size_t growth;
    size_t size;
};

static char *add_block(Arena *arena, size_t size)
{
    Block *block = os_map(sizeof(Block) + size);
    *block = (Block){arena->blocks, sizeof(Block) + size};
    arena->blocks = block;
    arena->size += size;
    ASAN_POISON_MEMORY_REGION(block + 1, size);
    return (char *)(block + 1);
}

static char *reserve(Arena *arena, size_t size)
{
    if (size > (size_t)(arena->end - arena->next)) {
        size_t room = arena->growth - sizeof(Block);
        if (size > room)
            return add_block(arena, size);
        arena->next = add_block(arena, room);
        arena->end = arena->next + room;
        arena->growth = MIN(arena->growth * 8, (size_t)LARGEST_BLOCK);
    }
    arena->next += size;
    return arena->next - size;
}

void *arena_alloc(Arena *arena, size_t size)
{
    char *memory = reserve(arena, (size + RED_ZONE + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1));
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

Arena *arena_new(void)
{
    Arena first = {.growth = FIRST_BLOCK};
    Arena *arena = NEW(&first, Arena);
    *arena = first;
    return arena;
}

size_t arena_size(const Arena *arena)
{
    return arena->size;
}

void arena_free(Arena *arena)
{
    for (Block *block = arena->blocks; block;) {
        Block *previous = block->previous;
        ASAN_UNPOISON_MEMORY_REGION(block, block->size);
        os_unmap(block, block->size);
        block = previous;
    }
}
