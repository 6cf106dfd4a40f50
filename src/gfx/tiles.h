// Tiles, and how each machine stores them. A BBC screen is made of tiles too: each is one byte wide
// and eight lines high.
#pragma once

#include "base/buffer.h"

enum { TILE_HEIGHT = 8, WIDEST_TILE = 8 };

// An ink is an index into a palette. A narrower tile leaves the rest of each row 0.
typedef struct {
    uint8_t inks[TILE_HEIGHT][WIDEST_TILE];
} Tile;

typedef VEC(Tile) Tiles;

typedef enum {
    NES_PATTERNS, // eight bytes of low bits, then eight of high bits
    NES_PLANES,   // every tile's low bits, then every tile's high bits
    ONE_BIT,      // the BBC's layouts; this one is also a lone NES plane
    TWO_BITS,
    FOUR_BITS,
} BitLayout;

unsigned layout_inks(BitLayout layout);
unsigned layout_tile_width(BitLayout layout);
size_t layout_tile_size(BitLayout layout);

// `bytes` holds a whole number of tiles.
Tiles tiles_decode(Arena *arena, BitLayout layout, Slice bytes);
Slice tiles_encode(Arena *arena, BitLayout layout, Tiles tiles);

bool tile_is_blank(const Tile *tile);
