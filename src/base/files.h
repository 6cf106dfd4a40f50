// Where a stage gets its input files from, without knowing whether they are on disc.
#pragma once

#include "base/text.h"

typedef struct {
    // Gives null, or why the file cannot be read. A zero byte follows the contents.
    const char *(*read)(void *context, const char *path, Slice *contents);
    void *context;
} FileReader;
