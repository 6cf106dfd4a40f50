// An NES background: patterns, a map that names one for each tile, and attributes that give each
// area its palette.
#pragma once

#include "gfx/layer.h"

enum { PATTERN_TABLE_SIZE = 256 };

typedef struct {
    Tiles patterns;
    unsigned first_name; // what the map calls the first pattern
    bool zero_is_blank;  // whatever pattern 0 holds
    Slice map;
} Nametable;

// Lists each different tile once, after a blank one, and pads the list to `count` patterns unless
// that is 0. `path` is the picture's, for messages.
bool nametable_make(Diagnostics *diagnostics, const char *path, const Layer *layer, size_t count,
                    Nametable *nametable);
// The same for a table that has been applied. Patterns that its map did not name may belong to
// something else, so new tiles take only the places of those that have gone.
bool nametable_update(Diagnostics *diagnostics, const char *path, const Layer *layer,
                      Nametable *nametable);
// The map has an entry for each tile. `at` is where it came from.
bool nametable_apply(Diagnostics *diagnostics, Location at, const Nametable *nametable,
                     Layer *layer);

size_t attributes_size(const Layer *layer);
Slice attributes_make(Arena *arena, const Layer *layer);
// There are attributes_size() of them.
bool attributes_apply(Diagnostics *diagnostics, Location at, Slice attributes,
                      unsigned palette_count, Layer *layer);
