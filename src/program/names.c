#include "program/names.h"

bool names_claim(Arena *arena, Table *taken, const char *name)
{
    TableEntry *entry = table_entry(arena, taken, slice_of(name));
    if (entry->value)
        return false;
    entry->value = NEW(arena, size_t);
    return true;
}

const char *names_portable(Arena *arena, Table *taken, const char *name)
{
    Buffer plain = buffer_new(arena);
    buffer_text(&plain, is_digit(*name) || !*name ? "_" : "");
    for (const char *c = name; *c; c++)
        buffer_add(&plain, *c == '%'               ? SLICE("_pc")
                           : is_word_character(*c) ? (Slice){c, 1}
                                                   : SLICE("_"));
    const char *unique = plain.data;
    while (!names_claim(arena, taken, unique)) {
        size_t *repeats = table_get(taken, buffer_slice(&plain));
        unique = text_format(arena, "%s_%zu", plain.data, ++*repeats + 1);
    }
    return unique;
}
