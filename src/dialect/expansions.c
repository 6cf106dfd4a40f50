// Remembers what macro calls emit. Text and ship data take a call for every byte or so, with few
// different arguments, and each call may run dozens of IFs.
//
// A call at top level can see only its arguments and top-level symbols, which never change once
// they are defined. So if it did nothing but emit numbers, another with the same arguments would
// too.
#include "dialect/assembler.h"

#include <string.h>

enum { LONGEST_EXPANSION = 256, MOST_EXPANSIONS = 1 << 16 };

typedef struct {
    uint32_t size;
    uint32_t scopes;
    uint8_t bytes[];
} Expansion;

bool expansion_start(Assembler *a, const Statement *macro, const Binding *parameters,
                     Recording *recording)
{
    size_t count = 0;
    recording->key[count++] = macro->position;
    for (; parameters && count < COUNT(recording->key); parameters = parameters->sibling) {
        if (parameters->value.string || parameters->kind != BINDING_VALUE)
            return false;
        recording->key[count++] = parameters->value.number;
    }
    recording->key_size = count * sizeof(double);
    recording->address = a->address;
    recording->scopes_opened = a->scopes_opened;
    a->impure = a->read_address = false;
    return count == macro->count + 1;
}

bool expansion_replay(Assembler *a, const Recording *recording)
{
    const Expansion *expansion =
        table_get(&a->expansions, (Slice){(const char *)recording->key, recording->key_size});
    if (!expansion)
        return false;
    a->scopes_opened += expansion->scopes;
    Cell *cells = claim(a, expansion->size);
    for (uint32_t i = 0; cells && i < expansion->size; i++)
        cells[i] = (i ? 0 : cells[0]) | expansion->bytes[i];
    return true;
}

void expansion_remember(Assembler *a, const Recording *recording)
{
    uint32_t size = a->address - recording->address;
    if (a->impure || a->read_address || a->errors || size > LONGEST_EXPANSION ||
        a->address > MEMORY_SIZE || a->expansions.count == MOST_EXPANSIONS)
        return;
    Expansion *expansion = arena_alloc(a->arena, sizeof(Expansion) + size);
    *expansion = (Expansion){size, a->scopes_opened - recording->scopes_opened};
    cells_to_bytes(a->memory->cells + recording->address, size, (char *)expansion->bytes);
    Slice key = {arena_copy(a->arena, recording->key, recording->key_size), recording->key_size};
    table_entry(a->arena, &a->expansions, key)->value = expansion;
}
