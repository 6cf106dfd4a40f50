// Command-line options. getopt keeps global state, and tools also run as steps, on any thread.
#pragma once

#include "base/diagnostics.h"

// Set one of the four destinations. A table ends with a zeroed entry.
typedef struct {
    const char *name;    // with its dashes
    bool *flag;          // takes no value
    const char **choice; // takes no value; the name of the last option given that shares it
    const char **value;  // the last value given
    Strings *values;     // every value given
} Option;

// Takes `--name VALUE` and `--name=VALUE`. Other arguments, and all after `--`, go to `operands`.
bool options_parse(Diagnostics *diagnostics, Strings arguments, const Option *options,
                   Strings *operands);

// A whole string as a number: decimal, or hexadecimal after `&`, `$` or `0x`.
bool options_number(const char *text, uint32_t *number);
