// A hash table from byte strings to pointers. A zeroed one is empty.
#pragma once

#include "base/text.h"

typedef struct {
    Slice key;
    void *value;
} TableEntry;

typedef struct {
    TableEntry *entries;
    size_t capacity;
    size_t count;
} Table;

void *table_get(const Table *table, Slice key);
// The key's entry, added with a null value if it is new. The key's bytes must outlive the table.
TableEntry *table_entry(Arena *arena, Table *table, Slice key);
