#include "base/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static TableEntry *probe(const Table *table, Slice key)
{
    size_t mask = table->capacity - 1;
    for (size_t i = XXH3_64bits(key.data, key.size) & mask;; i = (i + 1) & mask) {
        TableEntry *entry = &table->entries[i];
        if (!entry->key.data || slice_equal(entry->key, key))
            return entry;
    }
}

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = MAX(old.capacity * 4, (size_t)64);
    table->entries = NEW_ARRAY(arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.data)
            *probe(table, old.entries[i].key) = old.entries[i];
}

void *table_get(const Table *table, Slice key)
{
    return table->count ? probe(table, key)->value : NULL;
}

TableEntry *table_entry(Arena *arena, Table *table, Slice key)
{
    if (table->count * 2 >= table->capacity)
        grow(arena, table);
    TableEntry *entry = probe(table, key);
    if (!entry->key.data) {
        entry->key = key;
        table->count++;
    }
    return entry;
}
