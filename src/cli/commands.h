// The commands that work on a whole project, and running a tool from the command line.
#pragma once

#include "tools/tools.h"

typedef struct {
    const char *name;
    const char *summary;
    const char *help;
    Status (*run)(Arena *arena, Strings arguments);
} ProjectCommand;

extern const ProjectCommand build_command;
extern const ProjectCommand size_command;
extern const ProjectCommand export_command;

// Runs the tool in the current folder, and writes its outputs there.
Status run_tool(Arena *arena, const Tool *tool, Strings arguments);
