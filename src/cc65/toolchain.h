// Finds and runs ca65 and ld65.
#pragma once

#include "base/hash.h"
#include "program/program.h"

typedef struct {
    const char *ca65; // null if it is not on PATH
    const char *ld65;
    const char *const *environment;
    Hash identity; // of lave and both tools, for cache keys
} Toolchain;

typedef struct {
    const Cell *cells;
    size_t count;
    uint32_t origin;
} CellRun;

typedef struct {
    const char *message; // null if nothing failed
    Slice output;
} Failure;

Toolchain toolchain_find(Arena *arena);
// Assembles and links the runs as one module, and gives their bytes end to end.
Failure toolchain_build(Arena *arena, const Toolchain *toolchain, const CellRun *runs, size_t count,
                        Slice *bytes);
