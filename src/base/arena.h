// Region allocation: everything in an arena is freed together. One thread uses an arena at a time.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
// How much memory the arena has taken from the system.
size_t arena_size(const Arena *arena);

// Returns zeroed memory. Running out of memory ends the process, so no caller checks.
__attribute__((malloc, returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (count)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
