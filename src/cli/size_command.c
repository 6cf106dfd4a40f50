#include "cli/commands.h"

#include "cli/console.h"
#include "cli/project_arguments.h"
#include "report/report.h"

static Status print_size(Build *build, void *routine_count)
{
    Buffer report = buffer_new(build->arena);
    report_size(build, *(const uint32_t *)routine_count, &report);
    return console_print(buffer_slice(&report)) ? STATUS_OK : STATUS_ERROR;
}

static Status run(Arena *arena, Strings words)
{
    Diagnostics diagnostics = {.arena = arena};
    const char *routines = "10";
    const Option options[] = {{"--routines", .value = &routines}, {0}};
    ProjectArguments arguments = {0};
    uint32_t routine_count = 0;
    if (!project_arguments_parse(&diagnostics, words, options, &arguments) ||
        !(options_number(routines, &routine_count) ||
          report_error(&diagnostics, NOWHERE, "--routines takes a number, not '%s'", routines)))
        return console_usage_error(&diagnostics, "size");
    return with_one_build(arena, &arguments, DETAIL_STATEMENTS, print_size, &routine_count);
}

const ProjectCommand size_command = {
    .name = "size",
    .summary = "Show used and free bytes, and the largest routines",
    .help =
        "usage: lave size [PATH] [NAME=VALUE...] [OPTION...]\n"
        "\n"
        "Shows how full each bank and region is, and how that has changed since the last build.\n"
        "Padding that shrinks when code grows counts as free. Writes nothing.\n"
        "\n"
        "  --routines N     how many of the largest routines to list (10)\n"
        "  -o DIR           the folder that the last build went to\n" PROJECT_OPTIONS_HELP "\n"
        "examples:\n"
        "  lave size\n"
        "  lave size variant=ntsc --mod more-ships.patch\n",
    .run = run,
};
