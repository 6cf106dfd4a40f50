// iNES and NES 2.0 cartridge images.
#pragma once

#include "base/text.h"

enum { INES_HEADER = 16, INES_PRG_BANK = 16 << 10, INES_CHR_BANK = 8 << 10 };

typedef struct {
    size_t trainer_size;
    size_t prg_size;
    size_t chr_size;
    unsigned mapper;
    bool may_have_more; // the header declares other ROMs, whose size it does not give
} InesHeader;

// False if the image does not start with a header.
bool ines_read_header(Slice image, InesHeader *header);
// Null, or how the image disagrees with its header.
const char *ines_check(Arena *arena, Slice image);
