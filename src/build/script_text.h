// What can be told of a Python script from its text.
#pragma once

#include "plan/plan.h"

// A whole number that the script holds: "name = 0x1234  # comment", or a hexadecimal literal inside
// an index.
typedef struct {
    const char *name; // for a literal, its text
    Slice text;       // within the script
    Slice comment;
    uint32_t value;
    Location at;
    bool is_literal;
} Constant;

typedef struct {
    const char *path;
    Slice text;
    Slice code; // the same, with comments and strings blanked out
    VEC(Constant) constants;
} Script;

Script *script_read(Arena *arena, const char *path, Slice text);
// The script with each named constant, and each literal that `offsets` binds, asked of lave.
Slice script_instrument(Arena *arena, const Script *script, Entries offsets);
// Whether the script spells out the file's name, with or without its extension.
bool script_names_file(Arena *arena, const Script *script, const char *path);
// Of some files, the one that the script named last before it used the constant as an index.
// Null if it makes no such use.
const char *script_file_indexed_by(Arena *arena, const Script *script, const Constant *constant,
                                   Strings paths);
