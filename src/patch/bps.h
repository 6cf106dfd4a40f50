// BPS patches, which carry the checksums of the files that they join.
#pragma once

#include "base/buffer.h"

enum { BPS_LARGEST_FILE = 32 << 20 };

bool bps_has_header(Slice patch);
// Neither file may be larger than BPS_LARGEST_FILE.
Slice bps_make(Arena *arena, Slice source, Slice target);
// Gives null, or what is wrong. A zero byte follows the target.
const char *bps_apply(Arena *arena, Slice patch, Slice source, Slice *target);
