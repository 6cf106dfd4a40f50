// Runs every build that one "lave build" asks for, side by side, and reports them in order.
#pragma once

#include "cli/project_arguments.h"

typedef struct {
    ProjectArguments project;
    bool all;
    bool modded;
    bool listing;
    bool symbols;
    bool json;
} BuildArguments;

typedef struct {
    Status status;
    Strings inputs; // files whose change would matter; only if asked for
    Strings images;
} BuildResult;

BuildResult build_all(Arena *arena, const BuildArguments *arguments, bool wants_inputs);
