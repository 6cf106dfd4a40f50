// Makes and changes images. Functions give null, or what is wrong, and then change nothing.
#pragma once

#include "image/container.h"

// Sets `bytes` from the kind, volumes and members. A fault may be that of one member.
const char *container_build(Arena *arena, Container *container, const Member **culprit);

// These leave the rest of the image as it is, and read the container again. `old` is one of its
// members; container_put replaces it, or adds a file if it is null.
const char *container_put(Arena *arena, Container *container, const Member *old,
                          const Member *file);
const char *container_remove(Arena *arena, Container *container, const Member *old);
