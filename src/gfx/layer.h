// A picture as the hardware sees it: one or two grids of tiles, each tile with a palette.
#pragma once

#include "gfx/format.h"
#include "gfx/palette.h"

// An NES background picks a palette for each square of this many tiles a side.
enum { AREA_SIDE = 2 };

typedef struct {
    unsigned left; // pixels from the picture's edge
    unsigned tile_width;
    unsigned columns;
    unsigned rows;
    bool sprites;
    Tile *tiles;       // a row at a time
    uint8_t *palettes; // one for each tile
} Layer;

static inline size_t layer_size(const Layer *layer)
{
    return (size_t)layer->columns * layer->rows;
}

// A tile's top left, in the picture.
static inline unsigned tile_x(const Layer *layer, size_t tile)
{
    return layer->left + (unsigned)(tile % layer->columns) * layer->tile_width;
}

static inline unsigned tile_y(const Layer *layer, size_t tile)
{
    return (unsigned)(tile / layer->columns) * TILE_HEIGHT;
}

// A second layer's ink at a pixel of the picture. Null if there is no such layer, or it does not
// reach there.
static inline uint8_t *overlay_ink(const Layer *overlay, unsigned x, unsigned y)
{
    if (!overlay || x < overlay->left)
        return NULL;
    x -= overlay->left;
    size_t column = x / WIDEST_TILE;
    size_t row = y / TILE_HEIGHT;
    if (column >= overlay->columns || row >= overlay->rows)
        return NULL;
    return &overlay->tiles[row * overlay->columns + column].inks[y % TILE_HEIGHT][x % WIDEST_TILE];
}

// A blank layer for a picture of this size, which is a whole number of tiles.
Layer layer_new(Arena *arena, const LayerFormat *format, unsigned width, unsigned height);
bool layer_equal(const Layer *a, const Layer *b);
// Tiles like the base's, with every bit set of the pixels that the overlay covers.
Tiles layer_covered(Arena *arena, const Layer *base, const Layer *overlay);

// `layers` and `palettes` have `count` entries each.
Picture layers_paint(Arena *arena, const Layer *layers, const Palettes *palettes, size_t count);
