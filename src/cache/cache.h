// A folder of entries named by hash. Processes may share it and users may delete it at any time:
// an entry appears whole or not at all, a damaged one is a miss, and a failed store is ignored.
#pragma once

#include "base/hash.h"

typedef struct {
    const char *folder; // null: keep nothing
    uint64_t limit;     // in bytes
} Cache;

// Follows LAVE_CACHE, LAVE_CACHE_MIB and the XDG variables.
Cache cache_open(Arena *arena);
// A zero byte follows the contents.
bool cache_get(Arena *arena, const Cache *cache, Hash key, Slice *contents);
void cache_put(Arena *arena, const Cache *cache, Hash key, Slice contents);
