// The three kinds of project, for plan.c.
#pragma once

#include "plan/plan.h"

// Reports a name that is not among the known ones.
Status report_unknown(Diagnostics *diagnostics, const char *what, const char *name, Strings known);

// ini.c

bool ini_load(Project *project, Slice text, Diagnostics *diagnostics);
bool ini_has_steps(const Project *project);
Strings ini_variants(Arena *arena, const Project *project);
Status ini_plan_steps(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics);
// Checksums and offsets, which lave.ini may also add to a Makefile's plan.
void ini_plan_checks(Arena *arena, const Project *project, Plan *plan);

// makefile.c

Status makefile_variants(const Project *project, Choice choice, Strings *variants,
                         Diagnostics *diagnostics);
Status makefile_plan(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics);
