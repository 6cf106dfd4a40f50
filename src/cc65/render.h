// Writes ca65 source.
#pragma once

#include "program/program.h"

// An instruction whose operand is `expression`: "lda a:" EXPRESSION ",X".
typedef struct {
    Form form;
    unsigned value;  // decides whether ca65 must be told to keep an address absolute
    bool force_size; // tell it anyway, as it cannot know a forward reference's value
} Instruction;

void render_instruction_start(Buffer *out, Instruction instruction);
void render_instruction_end(Buffer *out, Instruction instruction);

// A module for a build, in which every operand is a number.
typedef struct {
    Buffer source;
    Buffer data;           // for .incbin
    const char *data_path; // where ca65 will find `data`
} Module;

Module module_new(Arena *arena, const char *data_path);
// Each opcode must be followed by all of its operand.
void module_add(Module *module, const Cell *cells, size_t count, uint32_t origin);
