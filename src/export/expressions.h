// Writes Terms as ca65 expressions.
#pragma once

#include "base/table.h"
#include "program/program.h"

typedef struct {
    const char *text;
    bool defined; // by the source written so far
} ExportedName;

typedef struct {
    Arena *arena;
    const Program *program;
    Table taken;
    Table of_symbol;
    bool *needs_label;   // for each statement: another's operand holds its address
    bool refers_forward; // set by expression_write
} Expressions;

Expressions expressions_new(Arena *arena, const Program *program);
ExportedName *expression_name(Expressions *expressions, const Symbol *symbol);
// Whether the symbol gets a name, or is written out wherever it is used.
bool expression_is_named(const Symbol *symbol);
// The label for a statement that needs one.
const char *expression_label(const Expressions *expressions, size_t statement);
// `term` may be null, for the plain `value`.
void expression_write(Expressions *expressions, Buffer *out, const Placed *statement,
                      const Term *term, int32_t value);
