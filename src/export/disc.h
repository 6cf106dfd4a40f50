// A DFS image as ca65 source, so that cc65 packs it and its catalogue follows the files' sizes.
#pragma once

#include "image/dfs.h"

extern const Slice export_disc_config;

// `paths` has, for each file of the catalogue, where ca65 will find its contents.
Slice export_disc(Arena *arena, Slice image, const DfsCatalogue *catalogue,
                  const char *const *paths);
