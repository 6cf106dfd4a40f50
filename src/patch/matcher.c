#include "patch/matcher.h"

#include <string.h>

enum { MOST_INDEXED = 1 << 20 };

// Entries count from 1, so that 0 ends a chain. Entry n is the place (n - 1) * stride.
struct Matcher {
    Slice bytes;
    size_t stride; // a power of two
    size_t width;  // how many bytes are hashed
    size_t depth;  // how far a chain is followed
    unsigned bits;
    uint32_t count;
    uint32_t *latest;  // by hash
    uint32_t *earlier; // by entry
};

Matcher *matcher_new(Arena *arena, Slice bytes)
{
    Matcher *matcher = NEW(arena, Matcher);
    *matcher = (Matcher){bytes, .stride = 1, .bits = 8};
    while (bytes.size / matcher->stride > MOST_INDEXED)
        matcher->stride *= 2;
    size_t entries = bytes.size / matcher->stride + 1;
    while ((size_t)1 << matcher->bits < entries)
        matcher->bits++;
    // Short matches are many in a large file, and cost as much to name as they save.
    matcher->width = matcher->stride > 1 ? 8 : 4;
    matcher->depth = matcher->stride > 1 ? 4 : MATCHER_MOST_PLACES;
    matcher->latest = NEW_ARRAY(arena, uint32_t, (size_t)1 << matcher->bits);
    matcher->earlier = NEW_ARRAY(arena, uint32_t, entries + 1);
    return matcher;
}

static uint32_t *chain_for(const Matcher *matcher, const char *bytes)
{
    uint32_t first;
    uint32_t last;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + matcher->width - sizeof last, sizeof last);
    uint64_t hash = ((uint64_t)last << 32 | first) * 0x9E3779B97F4A7C15U;
    return &matcher->latest[hash >> (64 - matcher->bits)];
}

void matcher_index(Matcher *matcher, size_t end)
{
    for (size_t at = matcher->count * matcher->stride;
         at < end && at + matcher->width <= matcher->bytes.size; at += matcher->stride) {
        uint32_t *latest = chain_for(matcher, matcher->bytes.data + at);
        matcher->earlier[++matcher->count] = *latest;
        *latest = matcher->count;
    }
}

size_t matcher_find(const Matcher *matcher, Slice wanted, size_t places[MATCHER_MOST_PLACES])
{
    if (wanted.size < matcher->width)
        return 0;
    size_t count = 0;
    for (uint32_t entry = *chain_for(matcher, wanted.data); entry && count < matcher->depth;
         entry = matcher->earlier[entry])
        places[count++] = (entry - 1) * matcher->stride;
    return count;
}

size_t common_prefix(Slice a, Slice b)
{
    size_t most = MIN(a.size, b.size);
    size_t size = 0;
    while (size + 8 <= most && memcmp(a.data + size, b.data + size, 8) == 0)
        size += 8;
    while (size < most && a.data[size] == b.data[size])
        size++;
    return size;
}
