// The colours that a layer may use.
#pragma once

#include "gfx/picture.h"

// The NES has four palettes of four colours; a BBC mode has one, of up to 16.
enum { PALETTE_ENTRIES = 16, NES_PALETTE_SIZE = 4, MAX_PALETTES = 4 };

typedef struct {
    Colour entries[PALETTE_ENTRIES];
    unsigned size;  // of each palette
    unsigned count; // of palettes
} Palettes;

static inline const Colour *palette_at(const Palettes *palettes, unsigned number)
{
    return palettes->entries + (size_t)number * palettes->size;
}

// Both fill in `entries` and `count`, given `size`. `most` limits the count.

// A list with commas. Each colour is an NES colour number (2C), RRGGBB, or a BBC colour's name.
bool palettes_parse(Diagnostics *diagnostics, const char *text, unsigned most, Palettes *palettes);
// NES colour numbers, as a program sends them to the PPU. Any beyond the limit are ignored.
bool palettes_from_bytes(Diagnostics *diagnostics, Location at, Slice bytes, unsigned most,
                         Palettes *palettes);

// Makes each of the picture's colours exactly one from the palettes. Editors and emulators shift
// colours a little, so a near one will do, but two never become one.
bool palettes_match(Diagnostics *diagnostics, const Palettes *palettes, size_t layers,
                    Picture *picture);
