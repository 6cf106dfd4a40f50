// IPS patches: bytes to write at offsets, with nothing to say which file they are for.
#pragma once

#include "base/buffer.h"

// The most that a patch can truncate to.
enum { IPS_LARGEST_FILE = (16 << 20) - 1 };

bool ips_has_header(Slice patch);
// The target may not be larger than IPS_LARGEST_FILE.
Slice ips_make(Arena *arena, Slice source, Slice target);
// Gives null, or what is wrong. A zero byte follows the target.
const char *ips_apply(Arena *arena, Slice patch, Slice source, Slice *target);
