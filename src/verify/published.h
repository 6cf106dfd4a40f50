// The published checksums that are built in from verify/published.tsv.
#pragma once

#include "base/text.h"

typedef struct {
    Slice repository;
    Slice variant;
    Slice name;
    size_t size;
    Slice sha256;
} Published;

typedef VEC(Published) PublishedList;

// The rows for one variant's name, of any repository; or all rows, for null.
PublishedList published_list(Arena *arena, const char *variant);
// An empty `repository` is any.
const Published *published_find(PublishedList list, Slice repository, const char *name);
