#include "cli/commands.h"

#include "cli/console.h"
#include "cli/watch.h"
#include "plan/settings.h"

static Status run(Arena *arena, Strings words)
{
    Diagnostics diagnostics = {.arena = arena};
    BuildArguments arguments = {0};
    bool watches = false;
    const char *command = NULL;
    const Option options[] = {
        {"--all", .flag = &arguments.all},
        {"--modded", .flag = &arguments.modded},
        {"--listing", .flag = &arguments.listing},
        {"--symbols", .flag = &arguments.symbols},
        {"--json", .flag = &arguments.json},
        {"--watch", .flag = &watches},
        {"--run", .value = &command},
        {0},
    };
    if (project_arguments_parse(&diagnostics, words, options, &arguments.project)) {
        if (command && !watches)
            report_error(&diagnostics, NOWHERE, "--run goes with --watch");
        if (arguments.all && settings_get(arguments.project.choice.settings, "variant"))
            report_error(&diagnostics, NOWHERE,
                         "--all builds every variant, so it takes no variant=");
    }
    if (diagnostics.errors)
        return console_usage_error(&diagnostics, "build");
    return watches ? watch(&arguments, command) : build_all(arena, &arguments, false).status;
}

const ProjectCommand build_command = {
    .name = "build",
    .summary = "Build a project, verify it, and pack its images",
    .help = "usage: lave build [PATH] [NAME=VALUE...] [OPTION...]\n"
            "\n"
            "Builds the project at PATH from its lave.ini, its Makefile or its one source file.\n"
            "An image is written only if it verifies. The project's own files are never changed.\n"
            "Building a tree runs its Makefile's commands, as make does.\n"
            "\n"
            "  -o DIR           where the results go (lave-out in the project)\n"
            "  --all            build every variant\n"
            "  --modded         differences are meant: report them, and pack\n" PROJECT_OPTIONS_HELP
            "  --listing        write listings\n"
            "  --symbols        write symbol files for debuggers\n"
            "  --json           print the results as JSON\n"
            "  --watch          build again whenever a file changes\n"
            "  --run COMMAND    with --watch: run this after each good build; \"$1\" is the image\n"
            "\n"
            "examples:\n"
            "  lave build\n"
            "  lave build elite-source-code-nes variant=ntsc\n"
            "  lave build --modded --watch --run 'fceux \"$1\"'\n",
    .run = run,
};
