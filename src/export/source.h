// Writes a program as ca65 source, with macros and loops expanded and operands still symbolic.
#pragma once

#include "export/pieces.h"

// Gives the path at which the export has an included binary, or null to have its bytes written out.
typedef struct {
    const char *(*find)(void *context, const char *name);
    void *context;
} BinaryFinder;

Slice export_source(Arena *arena, const Pieces *pieces, BinaryFinder binaries);
