#include "gfx/split.h"

#include <string.h>

enum { SPRITES_ON_A_LINE = 8, SPRITES_IN_ALL = 64, NO_INK = 0xFF };

// For each of a picture's colours, the ink that shows it in one palette, or NO_INK.
typedef struct {
    uint8_t of[MAX_COLOURS];
} Inks;

static Inks find_inks(const Picture *picture, const Colour *palette, unsigned size, bool sprites)
{
    Inks inks = {{0}};
    for (unsigned i = 0; i < picture->colour_count; i++) {
        Colour colour = picture->colours[i];
        // A sprite can have a solid black as well as ink 0, so there ink 0 is the last resort.
        unsigned ink = sprites ? 1 : 0;
        while (ink < size && palette[ink] != colour)
            ink++;
        if (ink == size)
            ink = colour == TRANSPARENT || colour == palette[0] ? 0 : NO_INK;
        inks.of[i] = (uint8_t)ink;
    }
    return inks;
}

typedef struct {
    const Split *split;
    Layer *base;
    Layer *overlay; // or null
    Inks base_inks[MAX_PALETTES];
    Inks overlay_inks;
} Splitter;

// Pixels, with the right and bottom edges excluded.
typedef struct {
    unsigned left;
    unsigned top;
    unsigned right;
    unsigned bottom;
} Area;

static uint8_t pixel_at(const Picture *picture, unsigned x, unsigned y)
{
    return picture->pixels[(size_t)y * picture->width + x];
}

static bool overlay_can_show(const Splitter *splitter, unsigned x, unsigned y)
{
    uint8_t ink = splitter->overlay_inks.of[pixel_at(splitter->split->picture, x, y)];
    return overlay_ink(splitter->overlay, x, y) && ink != 0 && ink != NO_INK;
}

static bool report_clash(Diagnostics *diagnostics, const Splitter *splitter, Area area, unsigned x,
                         unsigned y)
{
    Arena *arena = diagnostics->arena;
    const Picture *picture = splitter->split->picture;
    const char *colour = colour_text(arena, picture->colours[pixel_at(picture, x, y)]);
    if (splitter->overlay && splitter->split->palettes->count == 1)
        return report_error(diagnostics, IN_FILE(picture->path),
                            "pixel (%u, %u) is %s, which the background lacks and no sprite can "
                            "show there",
                            x, y, colour);
    return report_error(diagnostics, IN_FILE(picture->path),
                        "the %u x %u %s at (%u, %u) can have one palette, and none has both %s, at "
                        "pixel (%u, %u), and the colours before it",
                        area.right - area.left, area.bottom - area.top,
                        splitter->split->area_side > 1 ? "area" : "tile", area.left, area.top,
                        colour, x, y);
}

// Picks the first palette that can show the area, with the overlay's help.
static bool choose_palette(Diagnostics *diagnostics, const Splitter *splitter, Area area,
                           unsigned *palette)
{
    unsigned count = splitter->split->palettes->count;
    unsigned candidates = (1U << count) - 1;
    for (unsigned y = area.top; y < area.bottom; y++) {
        for (unsigned x = area.left; x < area.right; x++) {
            uint8_t pixel = pixel_at(splitter->split->picture, x, y);
            for (unsigned number = 0; number < count; number++)
                if (splitter->base_inks[number].of[pixel] == NO_INK &&
                    !overlay_can_show(splitter, x, y))
                    candidates &= ~(1U << number);
            if (!candidates)
                return report_clash(diagnostics, splitter, area, x, y);
        }
    }
    for (*palette = 0; !(candidates >> *palette & 1);)
        ++*palette;
    return true;
}

// What is under a sprite cannot be seen, so it gets ink 0.
static void fill_tile(const Splitter *splitter, size_t tile, unsigned palette)
{
    Layer *base = splitter->base;
    unsigned left = tile_x(base, tile);
    unsigned top = tile_y(base, tile);
    base->palettes[tile] = (uint8_t)palette;
    for (unsigned y = 0; y < TILE_HEIGHT; y++) {
        for (unsigned x = 0; x < base->tile_width; x++) {
            uint8_t pixel = pixel_at(splitter->split->picture, left + x, top + y);
            uint8_t ink = splitter->base_inks[palette].of[pixel];
            if (ink != NO_INK)
                base->tiles[tile].inks[y][x] = ink;
            else
                *overlay_ink(splitter->overlay, left + x, top + y) =
                    splitter->overlay_inks.of[pixel];
        }
    }
}

static bool split_area(Diagnostics *diagnostics, const Splitter *splitter, unsigned column,
                       unsigned row)
{
    const Layer *base = splitter->base;
    unsigned end_column = MIN(column + splitter->split->area_side, base->columns);
    unsigned end_row = MIN(row + splitter->split->area_side, base->rows);
    Area area = {column * base->tile_width, row * TILE_HEIGHT, end_column * base->tile_width,
                 end_row * TILE_HEIGHT};
    unsigned palette = 0;
    if (!choose_palette(diagnostics, splitter, area, &palette))
        return false;
    for (size_t y = row; y < end_row; y++)
        for (size_t x = column; x < end_column; x++)
            fill_tile(splitter, y * base->columns + x, palette);
    return true;
}

// A picture does not show everything: what is under a sprite, or which of two equal colours a
// pixel has. The old layers still know.
static void keep_old_inks(Arena *arena, const Splitter *splitter)
{
    const Split *split = splitter->split;
    Layer *base = splitter->base;
    Picture before = layers_paint(arena, split->old, split->palettes, split->count);
    Picture after = layers_paint(arena, base, split->palettes, split->count);
    bool changed = false;
    for (size_t tile = 0; tile < layer_size(base); tile++) {
        for (unsigned i = 0; i < TILE_HEIGHT * base->tile_width; i++) {
            unsigned across = i % base->tile_width;
            unsigned down = i / base->tile_width;
            unsigned x = tile_x(base, tile) + across;
            unsigned y = tile_y(base, tile) + down;
            bool same =
                before.colours[pixel_at(&before, x, y)] == after.colours[pixel_at(&after, x, y)];
            changed |= !same;
            if (!same || base->palettes[tile] != split->old->palettes[tile])
                continue;
            base->tiles[tile].inks[down][across] = split->old->tiles[tile].inks[down][across];
            uint8_t *ink = overlay_ink(splitter->overlay, x, y);
            if (ink)
                *ink = *overlay_ink(&split->old[1], x, y);
        }
    }
    if (!changed)
        memcpy(base, split->old, split->count * sizeof *base);
}

static bool check_sprite_limits(Diagnostics *diagnostics, const char *path, const Layer *overlay)
{
    unsigned in_all = 0;
    unsigned in_row = 0;
    for (size_t tile = 0; tile < layer_size(overlay); tile++) {
        if (tile % overlay->columns == 0)
            in_row = 0;
        if (tile_is_blank(&overlay->tiles[tile]))
            continue;
        bool row_is_full = ++in_row > SPRITES_ON_A_LINE;
        if (row_is_full || ++in_all > SPRITES_IN_ALL)
            return report_error(diagnostics, IN_FILE(path),
                                "the tile at (%u, %u) needs a sprite, but the NES shows only %d %s",
                                tile_x(overlay, tile), tile_y(overlay, tile),
                                row_is_full ? SPRITES_ON_A_LINE : SPRITES_IN_ALL,
                                row_is_full ? "on a line" : "in all");
    }
    return true;
}

bool layers_split(Diagnostics *diagnostics, const Split *split, Layer *layers)
{
    const Palettes *palettes = split->palettes;
    Splitter splitter = {.split = split, .base = layers};
    for (unsigned number = 0; number < palettes->count; number++)
        splitter.base_inks[number] = find_inks(split->picture, palette_at(palettes, number),
                                               palettes->size, layers->sprites);
    if (split->count > 1) {
        splitter.overlay = &layers[1];
        splitter.overlay_inks =
            find_inks(split->picture, palettes[1].entries, palettes[1].size, true);
    }

    for (unsigned row = 0; row < layers->rows; row += split->area_side)
        for (unsigned column = 0; column < layers->columns; column += split->area_side)
            if (!split_area(diagnostics, &splitter, column, row))
                return false;
    if (split->old)
        keep_old_inks(diagnostics->arena, &splitter);
    return !splitter.overlay ||
           check_sprite_limits(diagnostics, split->picture->path, splitter.overlay);
}
