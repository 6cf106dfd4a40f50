// The BBC BASIC front end: runs programs that assemble, and gives what they saved as a Program.
#pragma once

#include "cc65/encoder.h"
#include "image/member.h"

enum { INTERPRETER_USUAL_STEPS = 50000000, DRIVE_COUNT = 4 };

typedef enum { BASIC_ANY, BASIC_2, BASIC_4 } BasicVersion;

typedef struct {
    Member member;
    const char *label; // what messages call it
} FoundFile;

typedef struct {
    // `name` is as "$.NAME". False if there is no such file, or after an error.
    bool (*find)(void *context, unsigned drive, const char *name, FoundFile *found);
    void *context;
} FileFinder;

typedef struct {
    FileFinder files;
    Strings programs;    // run in turn; only files and the resident integers pass between them
    Strings definitions; // NAME=EXPRESSION, assigned as each program starts
    Strings inputs;      // the lines that are typed
    BasicVersion version;
    unsigned drive;
    char directory; // 0: '$', until a file is missing there that is beside the program
    uint32_t page;  // 0: where the program was saved from
    uint32_t himem; // 0: as the screen mode leaves it
    Slice rom;      // memory that programs may read
    uint32_t rom_address;
    uint32_t most_steps;
    bool list_all;  // list each pass that reports errors, whatever OPT says
    bool list_none; // overrides everything
    Detail detail;
    Encoder *encoder; // supplies the opcodes
} InterpreterOptions;

typedef struct {
    Program program;      // each save is named as "$.NAME"
    VEC(unsigned) drives; // of each save
    Buffer printed;
    bool has_listing; // even if it was left out
} Interpretation;

bool interpreter_run(const InterpreterOptions *options, Interpretation *result,
                     Diagnostics *diagnostics);
