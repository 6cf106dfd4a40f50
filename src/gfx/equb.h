// Data kept in source text as EQUB statements of plain numbers.
#pragma once

#include "base/diagnostics.h"

// Offsets into the source.
typedef struct {
    size_t start;
    size_t first_value;
    size_t end; // of the last value
    size_t count;
} EqubStatement;

typedef struct {
    Slice source;
    Location location; // of the label
    VEC(EqubStatement) statements;
    Slice bytes;
} EqubBlock;

// Reads from the label, or the top if that is null, up to the first statement of another kind.
bool equb_read(Diagnostics *diagnostics, const char *path, Slice source, const char *label,
               EqubBlock *block);
// The source with other bytes in the block. Its layout, comments and line ends are kept.
Slice equb_replace(Arena *arena, const EqubBlock *block, Slice bytes);

// A whole file, to INCLUDE.
Slice equb_write(Arena *arena, Slice bytes);
bool equb_wrote(Slice source);
