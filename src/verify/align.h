// Lines up built code with what was expected. One inserted instruction moves every later address,
// so operands all over the file change; ignoring them leaves the few edits that were really made.
#pragma once

#include "program/program.h"

// `expected_size` bytes at `expected` became `built_size` bytes at `built`.
typedef struct {
    size_t built;
    size_t built_size;
    size_t expected;
    size_t expected_size;
} Edit;

typedef VEC(Edit) Edits;

// `cells`, one for each built byte, tell where the instructions are.
Edits align(Arena *arena, Slice built, const Cell *cells, Slice expected);
// Cells for bytes that came with none, by decoding them as instructions from the start.
const Cell *align_guess_cells(Arena *arena, Slice bytes, const Opcodes *opcodes);
// Where an offset in the expected bytes has gone.
size_t align_follow(Edits edits, size_t expected);
// Where an offset in the built bytes was. Inserted bytes lead back to where they went in.
size_t align_trace_back(Edits edits, size_t built);
