#include "image/dsd.h"

enum { TRACK = DFS_TRACK_SECTORS * DFS_SECTOR };

void dsd_split(Arena *arena, Slice image, Slice sides[DSD_SIDES])
{
    for (size_t side = 0; side < DSD_SIDES; side++) {
        Buffer tracks = buffer_new(arena);
        buffer_reserve(&tracks, image.size / DSD_SIDES + TRACK);
        for (size_t at = side * TRACK; at < image.size; at += DSD_SIDES * TRACK)
            buffer_add(&tracks, slice_part(image, at, TRACK));
        sides[side] = buffer_slice(&tracks);
    }
}

Slice dsd_join(Arena *arena, const Slice sides[DSD_SIDES])
{
    Buffer image = buffer_new(arena);
    for (size_t at = 0; at < MAX(sides[0].size, sides[1].size); at += TRACK) {
        for (size_t side = 0; side < DSD_SIDES; side++) {
            Slice track = slice_part(sides[side], at, TRACK);
            buffer_add(&image, track);
            buffer_extend(&image, TRACK - track.size);
        }
    }
    return buffer_slice(&image);
}
