// What every unit test shares. Each test program defines add_tests, and support.c has main.
#pragma once

#include "base/diagnostics.h"

#include <check.h>

// Fresh for each test.
extern Arena *arena;
extern Diagnostics diagnostics;

void add_tests(TCase *tests);

// A seeded generator, so that a property test fails the same way every time.
void random_start(uint64_t seed);
uint32_t random_below(uint32_t limit);
Slice random_bytes(size_t size);

// A new empty folder, which is removed after the test.
const char *temporary_folder(void);

#define assert_slices_equal(a, b) ck_assert_msg(slice_equal(a, b), "%s differs from %s", #a, #b)
#define assert_contains(text, part)                                                                \
    ck_assert_msg(slice_contains(slice_of(text), slice_of(part)), "'%s' lacks '%s'", text, part)
