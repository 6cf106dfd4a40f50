// The source files of a program. A position in any of them is one small number, and lines are
// counted only when someone asks for a Location.
#pragma once

#include "base/diagnostics.h"

// 0 is no position.
typedef uint32_t Position;

// From `offset`, which starts a line, the text counts as line `line` of `file`.
typedef struct {
    uint32_t offset;
    unsigned line;
    const char *file;
} LineMark;

typedef struct {
    const char *name;
    Slice text;    // with LF line ends
    Position base; // the position of the first byte
    VEC(LineMark) marks;
    VEC(uint32_t) line_starts;
} SourceFile;

typedef struct {
    Arena *arena;
    VEC(SourceFile *) files;
    VEC(Position) bases;
} Sources;

SourceFile *sources_add(Sources *sources, const char *name, Slice text);
// Null for no position.
SourceFile *sources_file(const Sources *sources, Position position);
// Renumbers the lines from the one that starts at `position`.
void sources_renumber(const Sources *sources, Position position, unsigned line, const char *file);
Location sources_locate(const Sources *sources, Position position);
