// Turns a picture into layers that the hardware can show.
#pragma once

#include "gfx/layer.h"

typedef struct {
    const Picture *picture; // already matched to the palettes
    const Palettes *palettes;
    size_t count;
    unsigned area_side; // tiles that must share a palette, across and down
    const Layer *old;   // optional: a pixel that looks as it did here keeps its inks
} Split;

// Fills in blank layers so that they paint the picture, or says what the hardware cannot show.
bool layers_split(Diagnostics *diagnostics, const Split *split, Layer *layers);
