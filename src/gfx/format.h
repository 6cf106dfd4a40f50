// The kinds of picture that `lave gfx` knows. docs/graphics.md describes each.
#pragma once

#include "base/diagnostics.h"
#include "gfx/tiles.h"

// A second layer is always sprites, over the first.
enum { MAX_LAYERS = 2 };

typedef struct {
    unsigned left;
    unsigned width;
    unsigned height;
} Frame;

typedef struct {
    BitLayout layout;
    bool sprites;        // ink 0 is transparent
    unsigned streams;    // when packed, it is cut into this many equal parts
    const char *palette; // the default
    Frame frame;         // the part of the picture that it covers; zero for all of it
} LayerFormat;

typedef struct {
    const char *name;
    unsigned width;  // the default
    unsigned height; // if this is set, the size is fixed and the data is always packed
    size_t layer_count;
    LayerFormat layers[MAX_LAYERS];
} Format;

// Reports an unknown name, and returns null.
const Format *format_find(Diagnostics *diagnostics, const char *name);

static inline bool format_has_nes_background(const Format *format)
{
    BitLayout layout = format->layers->layout;
    return !format->layers->sprites && (layout == NES_PATTERNS || layout == NES_PLANES);
}
