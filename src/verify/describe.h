// Puts differences into words.
#pragma once

#include "verify/align.h"

// Bytes that are loaded at `origin`.
typedef struct {
    Slice bytes;
    uint32_t origin;
} Code;

// The instruction at the offset, disassembled, with its bytes; or, if not `as_instruction`, the
// bytes.
const char *describe_bytes(Arena *arena, Code code, size_t offset, size_t size,
                           const Opcodes *opcodes, bool as_instruction);
// "3 bytes inserted", "1 byte removed" or "2 bytes became 5".
const char *describe_edit(Arena *arena, Edit edit);
// The offset of the first byte that differs, or the shorter size.
size_t first_difference(Slice a, Slice b);
size_t count_differences(Slice a, Slice b);
