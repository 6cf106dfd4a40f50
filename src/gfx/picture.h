// Pictures of few colours, and their PNG files.
#pragma once

#include "base/diagnostics.h"

// 0xRRGGBB, or TRANSPARENT.
typedef uint32_t Colour;

enum { TRANSPARENT = 1 << 24, MAX_COLOURS = 256, MAX_PICTURE_SIDE = 65536, MAX_PIXELS = 1 << 24 };

typedef struct {
    const char *path; // for messages
    unsigned width;
    unsigned height;
    uint8_t *pixels; // indexes into `colours`, a row at a time
    Colour colours[MAX_COLOURS];
    unsigned colour_count;
} Picture;

static inline bool picture_size_is_allowed(size_t width, size_t height)
{
    return width <= MAX_PICTURE_SIDE && height <= MAX_PICTURE_SIDE && width * height <= MAX_PIXELS;
}

// Takes any colour type and depth. The colours that are used are listed once each, as they appear.
bool picture_read_png(Diagnostics *diagnostics, const char *path, Slice png, Picture *picture);
// An indexed PNG, so that an editor offers the right colours. Empty if libpng fails.
Slice picture_write_png(Arena *arena, const Picture *picture);

// "RRGGBB" or "transparent".
const char *colour_text(Arena *arena, Colour colour);
