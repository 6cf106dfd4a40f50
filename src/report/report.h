// What a finished build has to say, for people and for scripts.
#pragma once

#include "build/build.h"

// A short table of files and how they compare, then the verdict.
void report_text(const Build *build, Buffer *out);
// One JSON object. `diagnostics` are those from before any build began.
void report_json(Status status, const Diagnostics *diagnostics, Build *const *builds,
                 const Status *statuses, size_t count, Buffer *out);

// Sizes and symbols come only from steps that lave runs itself.
void warn_if_nothing_assembled(Build *build);

// size.c

void report_size(Build *build, size_t routine_count, Buffer *out);

// symbols.c

// Symbol files for debuggers.
Products report_symbols(Build *build);
