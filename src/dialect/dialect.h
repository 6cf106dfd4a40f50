// The front end for the BeebAsm dialect, which docs/language.md describes.
#pragma once

#include "base/files.h"
#include "program/program.h"

typedef enum { LISTING_IF_VERBOSE, LISTING_ON, LISTING_OFF } ListingChoice;

typedef struct {
    const char *source;
    const char *default_output; // for a SAVE without a name
    Strings numbers;            // NAME or NAME=NUMBER
    Strings strings;            // NAME=TEXT
    ListingChoice listing;
    bool spaced_mnemonics;
    bool has_disc;
    bool visual_studio; // FILELINE$ gives FILE(LINE)
    Detail detail;
    int64_t time; // seconds since 1970, for TIME$ and the first random numbers
    bool time_is_utc;
    FileReader files;
    Buffer *log; // receives the names of files as they are listed
} DialectOptions;

// Allocates from the diagnostics' arena. After an error the program holds what was printed and
// listed before it.
bool dialect_assemble(const DialectOptions *options, Program *program, Diagnostics *diagnostics);
