#include "plan/make.h"

#include "base/os.h"
#include "base/path.h"
#include "plan/shell.h"

#include <stdlib.h>
#include <string.h>

// Even in a dry run, make runs any line that uses $(MAKE). This value makes that harmless, and is
// put right afterwards.
#define DISARMED_MAKE "true lave-make"

// Reads a heading such as "Makefile:12: update target 'all' due to: ...".
static bool read_heading(Slice line, Location *at)
{
    const char *colon = memchr(line.data, ':', line.size);
    if (!colon)
        return false;
    Slice rest = slice_part(line, (size_t)(colon - line.data) + 1, SIZE_MAX);
    unsigned number = 0;
    for (; rest.size && is_digit(rest.data[0]); rest = slice_part(rest, 1, SIZE_MAX))
        number = number * 10 + (unsigned)(rest.data[0] - '0');
    if (number)
        rest = slice_part(rest, 1, SIZE_MAX);
    if (!slice_starts(rest, SLICE(" update target '")) && !slice_starts(rest, SLICE(" target '")))
        return false;
    at->line = number;
    return true;
}

static const char *rearm_make(Arena *arena, const char *line)
{
    const char *found = strstr(line, DISARMED_MAKE);
    if (!found)
        return line;
    Buffer rearmed = buffer_new(arena);
    for (; found; found = strstr(line, DISARMED_MAKE)) {
        buffer_add(&rearmed, (Slice){line, (size_t)(found - line)});
        buffer_text(&rearmed, "make");
        line = found + strlen(DISARMED_MAKE);
    }
    buffer_text(&rearmed, line);
    return rearmed.data;
}

// The trees' own check, "python crc32.py REFERENCES OUTPUTS", exits 0 whatever it finds. It says
// what to compare, and lave compares.
static bool take_comparison(Arena *arena, const Step *step, Plan *plan)
{
    const char *const *words = step->words.items;
    if (step->words.count != 4 || !text_equal(path_name(words[1]), "crc32.py"))
        return false;
    plan->references = path_clean(arena, words[2]);
    plan->outputs = path_clean(arena, words[3]);
    return true;
}

// Takes one command, which goes on while its lines end in a backslash.
static Slice take_command(Slice first, Slice *rest)
{
    Slice command = first;
    for (Slice line = first;
         line.size && line.data[line.size - 1] == '\\' && slice_split(rest, '\n', &line);)
        command.size = (size_t)(line.data - first.data) + line.size;
    return command;
}

void make_read_commands(Arena *arena, const char *makefile, Slice printed, Plan *plan)
{
    Location at = {.file = makefile};
    bool in_recipes = false; // anything before the first recipe comes from $(info)
    Slice rest = text_normalise(arena, printed);
    for (Slice line; slice_split(&rest, '\n', &line);) {
        if (read_heading(line, &at)) {
            in_recipes = true;
            continue;
        }
        if (!in_recipes || !slice_trim(line).size || slice_starts(line, SLICE("make: ")))
            continue;
        const char *command = rearm_make(arena, slice_string(arena, take_command(line, &rest)));
        Step step = shell_parse(arena, command, (Strings){0});
        step.at = at;
        step.after_comparison = plan->references;
        if (!take_comparison(arena, &step, plan))
            vec_push(arena, &plan->steps, step);
    }
}

static Strings make_arguments(Arena *arena, const char *makefile, Choice choice)
{
    static const char *const always[] = {
        "make",
        "--dry-run",
        "--always-make",
        "--trace",
        "--no-print-directory",
        ("MAKE=" DISARMED_MAKE),
    };
    Strings arguments = {0};
    for (size_t i = 0; i < COUNT(always); i++)
        vec_push(arena, &arguments, always[i]);
    vec_push(arena, &arguments, text_format(arena, "--file=%s", makefile));
    vec_push(arena, &arguments, "--");
    vec_each (setting, &choice.settings)
        vec_push(arena, &arguments, *setting);
    vec_push(arena, &arguments, "BEEBASM=beebasm");
    vec_each (target, &choice.targets)
        vec_push(arena, &arguments, *target);
    return arguments;
}

bool make_ask(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    // The flags of a make that is running lave, and anything that would translate the headings.
    const char *unwanted[] = {"MAKEFLAGS", "GNUMAKEFLAGS", "MAKELEVEL", "LANGUAGE",
                              "LC_ALL",    "LC_MESSAGES",  "LANG"};
    Arena *arena = diagnostics->arena;
    Scratch patched = {0};
    int error = project->makefile_differs ? os_scratch_open(&patched, project->makefile_text) : 0;
    Command command = {
        make_arguments(arena, project->makefile_differs ? patched.path : project->makefile, choice),
        project->root, os_environment_with(arena, STRINGS(unwanted))};
    Outcome outcome = {0};
    if (!error)
        error = os_run(arena, command, &outcome);
    os_scratch_close(&patched);
    if (error)
        return report_error(diagnostics, IN_FILE(project->makefile),
                            "cannot run make to read this: %s; install GNU make",
                            os_error_text(error));
    if (outcome.status) {
        report_error(diagnostics, IN_FILE(project->makefile), "make cannot plan this build");
        report_attachment(diagnostics, outcome.errors);
        return false;
    }
    *plan = (Plan){0};
    make_read_commands(arena, project->makefile, outcome.output, plan);
    return plan->steps.count ||
           report_error(diagnostics, IN_FILE(project->makefile),
                        "make has no commands for this target; name another with --target");
}
