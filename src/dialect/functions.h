// The dialect's values, and its built-in functions and prefix operators.
#pragma once

#include "dialect/syntax.h"

typedef struct Assembler Assembler;

typedef struct {
    double number;
    const Slice *string; // null for a number; a zero byte follows the text
    const Term *term;    // in a symbolic program, unless the value is a plain number
} Value;

// An unknown value refers forward, in the first pass. A failure has been reported.
typedef enum { VALUE_KNOWN, VALUE_UNKNOWN, VALUE_FAILED } Evaluation;

typedef struct Function {
    const char *name;
    const char *parameters; // a letter each: 'n'umber, 'i'nteger or 's'tring
    // One of these gives the result. `apply` leaves it in place of the first argument.
    double (*real)(double);
    Evaluation (*apply)(Assembler *assembler, const Op *call, Value *arguments);
    bool has_effects;
} Function;

const Function *function_find(Slice name);
const char *function_suggest(Arena *arena, Slice name);
Evaluation function_call(Assembler *assembler, const Op *call, Value *arguments);

// A number as PRINT and STR$ show it.
void write_number(Buffer *out, double number);
// Sets the seed as RANDOMIZE does.
void random_seed(Assembler *assembler, uint32_t seed);
Evaluation time_as_text(Assembler *assembler, Position at, const char *format, Value *value);
