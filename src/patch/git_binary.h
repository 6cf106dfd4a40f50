// The changes to binary files that `git diff --binary` writes: base 85, of zlib data, of either
// the new contents or a delta from the old.
#pragma once

#include "base/buffer.h"

typedef struct {
    Slice old_id; // the old contents' object name, in hexadecimal
    Slice new_id;
    bool is_delta;
    size_t size; // once inflated
    Buffer deflated;
} GitBinary;

// Appends a line of base 85. False if it is not one.
bool git_binary_add_line(GitBinary *binary, Slice line);
// Gives null, or what is wrong. A zero byte follows the result.
const char *git_binary_apply(Arena *arena, const GitBinary *binary, Slice *contents);
