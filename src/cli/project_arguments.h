// The arguments that every command on a project takes: [PATH] [NAME=VALUE...] and a few options.
#pragma once

#include "base/options.h"
#include "build/build.h"

#define PROJECT_OPTIONS_HELP                                                                       \
    "  --mod FILE       apply a source patch, leaving the tree as it is; may be repeated\n"        \
    "  --target NAME    have make plan this target; may be repeated\n"

typedef struct {
    const char *path;
    Choice choice;
    Strings mods;
    const char *output;
} ProjectArguments;

// `options` are the command's own.
bool project_arguments_parse(Diagnostics *diagnostics, Strings arguments, const Option *options,
                             ProjectArguments *parsed);
// A request to build into -o's folder, or else into lave-out in the project.
BuildRequest project_request(Arena *arena, const ProjectArguments *arguments,
                             const Project *project);

// Builds the one project at the path without writing anything, and hands over the result.
typedef Status (*BuildUser)(Build *build, void *context);
Status with_one_build(Arena *arena, const ProjectArguments *arguments, Detail detail, BuildUser use,
                      void *context);
