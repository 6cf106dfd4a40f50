// A fuzz target gives one input to one parser. It fails by crashing, or through REQUIRE.
#pragma once

#include "base/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

// A zero byte follows the input, as one follows any file that lave reads.
typedef void Target(Arena *arena, Slice input);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

// For a target that needs two files: takes off `input` the text before its first form feed.
Slice take_first_file(Arena *arena, Slice *input);

// binary.c
Target fuzz_ssd, fuzz_dsd, fuzz_uef, fuzz_ines, fuzz_bps, fuzz_ips, fuzz_make_patch, fuzz_record,
    fuzz_packing, fuzz_detokenise;
// text.c
Target fuzz_dialect, fuzz_tokenise, fuzz_inf, fuzz_unified, fuzz_equb, fuzz_make_output, fuzz_ini,
    fuzz_numeral, fuzz_interpreter;
