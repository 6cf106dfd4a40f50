// A picture's stored form: its layers' patterns, and perhaps a map and attributes.
#pragma once

#include "gfx/nametable.h"
#include "gfx/place.h"

// The parts that can have places of their own. The first two are the layers' patterns.
typedef enum { PART_PATTERNS, PART_SPRITES, PART_MAP, PART_ATTRIBUTES, PART_COUNT } Part;

// How a picture is stored, and where. With no place of their own, sprites follow the patterns.
typedef struct {
    const Format *format;
    bool packed;
    Place places[PART_COUNT];
    Palettes palettes[MAX_LAYERS];
    unsigned first_name; // what a map calls the first pattern
    bool zero_is_blank;
    // Each of these is 0 if it is left to the data.
    unsigned width;
    unsigned height;
    unsigned tile_count; // of the first layer
} Storage;

static inline bool storage_has(const Storage *storage, Part part)
{
    return storage->places[part].path != NULL;
}

// The part whose place holds a layer.
static inline Part layer_part(const Storage *storage, size_t layer)
{
    return layer > 0 && storage_has(storage, PART_SPRITES) ? PART_SPRITES : PART_PATTERNS;
}

typedef struct {
    Layer layers[MAX_LAYERS];
    size_t pattern_counts[MAX_LAYERS]; // can be short of a layer's last row
    size_t sizes[PART_COUNT];          // bytes in each place
    Nametable nametable;               // if there is a map
} Art;

// Says if a picture of this size is not whole tiles, or not what the format takes.
bool art_check_size(Diagnostics *diagnostics, Location at, const Format *format, size_t width,
                    size_t height);
bool art_load(Files *files, const Storage *storage, Art *art);
// `old` is what the places hold now, or null if they are whole files. `path` is for messages.
bool art_save(Files *files, const Storage *storage, const char *path, const Layer *layers,
              const Art *old);
