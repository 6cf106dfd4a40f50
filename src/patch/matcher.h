// Finds where a few bytes have been seen before, in constant time: chains of hashes, as in deflate.
#pragma once

#include "base/text.h"

enum { MATCHER_MOST_PLACES = 32 };

typedef struct Matcher Matcher;

Matcher *matcher_new(Arena *arena, Slice bytes);
// Makes the places before `end` known. In a large file, only every few are.
void matcher_index(Matcher *matcher, size_t end);
// Gives how many places may start as `wanted` does, the latest first.
size_t matcher_find(const Matcher *matcher, Slice wanted, size_t places[MATCHER_MOST_PLACES]);

// How many bytes both start with.
size_t common_prefix(Slice a, Slice b);
