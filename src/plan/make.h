// Asks make what it would run.
#pragma once

#include "plan/plan.h"

// Fills in the plan's steps and what they are compared with.
bool make_ask(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics);
// The same, from what "make --dry-run --trace" printed.
void make_read_commands(Arena *arena, const char *makefile, Slice printed, Plan *plan);
