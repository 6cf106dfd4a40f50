// A double-sided disc image: two DFS sides, drives 0 and 2, interleaved a track at a time.
#pragma once

#include "image/dfs.h"

enum { DSD_SIDES = 2 };

// Each side ends where a truncated image does, so the second may be empty.
void dsd_split(Arena *arena, Slice image, Slice sides[DSD_SIDES]);
// The image ends with the last track that either side reaches.
Slice dsd_join(Arena *arena, const Slice sides[DSD_SIDES]);
