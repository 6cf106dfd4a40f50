#include "gfx/layer.h"

#include <string.h>

Layer layer_new(Arena *arena, const LayerFormat *format, unsigned width, unsigned height)
{
    Frame frame = format->frame.width ? format->frame : (Frame){0, width, height};
    unsigned tile_width = layout_tile_width(format->layout);
    Layer layer = {.left = frame.left,
                   .tile_width = tile_width,
                   .columns = frame.width / tile_width,
                   .rows = frame.height / TILE_HEIGHT,
                   .sprites = format->sprites};
    layer.tiles = NEW_ARRAY(arena, Tile, layer_size(&layer));
    layer.palettes = arena_alloc(arena, layer_size(&layer));
    return layer;
}

bool layer_equal(const Layer *a, const Layer *b)
{
    return memcmp(a->tiles, b->tiles, layer_size(a) * sizeof(Tile)) == 0 &&
           memcmp(a->palettes, b->palettes, layer_size(a)) == 0;
}

Tiles layer_covered(Arena *arena, const Layer *base, const Layer *overlay)
{
    Tiles covered = {.items = NEW_ARRAY(arena, Tile, layer_size(base)), .count = layer_size(base)};
    for (size_t i = 0; i < covered.count; i++) {
        for (unsigned y = 0; y < TILE_HEIGHT; y++) {
            for (unsigned x = 0; x < base->tile_width; x++) {
                const uint8_t *ink = overlay_ink(overlay, tile_x(base, i) + x, tile_y(base, i) + y);
                covered.items[i].inks[y][x] = ink && *ink ? UINT8_MAX : 0;
            }
        }
    }
    return covered;
}

// Lists the layer's colours after those that the picture has, and paints over it.
static void paint_layer(Picture *picture, const Layer *layer, const Palettes *palettes)
{
    unsigned first_colour = picture->colour_count;
    for (unsigned i = 0; i < palettes->count * palettes->size; i++)
        picture->colours[picture->colour_count++] = palettes->entries[i];
    if (layer->sprites && first_colour == 0)
        picture->colours[0] = TRANSPARENT;

    for (size_t i = 0; i < layer_size(layer); i++) {
        unsigned base = first_colour + layer->palettes[i] * palettes->size;
        uint8_t *row =
            picture->pixels + (size_t)tile_y(layer, i) * picture->width + tile_x(layer, i);
        for (unsigned y = 0; y < TILE_HEIGHT; y++, row += picture->width) {
            const uint8_t *inks = layer->tiles[i].inks[y];
            for (unsigned x = 0; x < layer->tile_width; x++)
                if (inks[x] || !layer->sprites)
                    row[x] = (uint8_t)(base + inks[x]);
        }
    }
}

Picture layers_paint(Arena *arena, const Layer *layers, const Palettes *palettes, size_t count)
{
    Picture picture = {.width = layers->columns * layers->tile_width,
                       .height = layers->rows * TILE_HEIGHT};
    picture.pixels = arena_alloc(arena, (size_t)picture.width * picture.height);
    for (size_t i = 0; i < count; i++)
        paint_layer(&picture, &layers[i], &palettes[i]);
    return picture;
}
