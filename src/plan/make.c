#include "plan/make.h"

#include "base/os.h"
#include "base/path.h"
#include "plan/shell.h"

#include <stdlib.h>
#include <string.h>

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

// The trees' own check, "python crc32.py REFERENCES OUTPUTS", exits 0 whatever it finds. It says
// what to compare, and lave compares.
static bool take_comparison(Arena *arena, const Step *step, Plan *plan)
{
    const char *const *words = step->words.items;
    if (step->words.count != 4 || !text_equal(path_name(words[1]), "crc32.py") ||
        strchr(path_name(words[2]), '.') || strchr(path_name(words[3]), '.'))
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
        const char *command = slice_string(arena, take_command(line, &rest));
        Step step = shell_parse(arena, command, (Strings){0});
        step.at = at;
        step.after_comparison = plan->references;
        if (!take_comparison(arena, &step, plan))
            vec_push(arena, &plan->steps, step);
    }
}

static Strings make_arguments(Arena *arena, Strings start, Choice choice)
{
    Strings arguments = strings_from(start, 0);
    vec_push(arena, &arguments, "--");
    vec_each (setting, &choice.settings)
        vec_push(arena, &arguments, *setting);
    vec_push(arena, &arguments, "BEEBASM=beebasm");
    vec_each (target, &choice.targets)
        vec_push(arena, &arguments, *target);
    return arguments;
}

static bool mentions_any(Slice line, const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_contains(line, slice_of(parts[i])))
            return true;
    return false;
}

// Whether a line of a Makefile does something that a list of commands cannot carry, or that a dry
// run would do for real.
static bool needs_real_make(Slice line)
{
    static const char *const anywhere[] = {"$(MAKE)",    "${MAKE}", "CURDIR", "$(PWD)", "$(abspath",
                                           "$(realpath", "$(eval",  "$(file", "$(info"};
    static const char *const late[] = {"$(shell", "$(wildcard"};
    static const char *const first_words[] = {
        "export",  "include",     "-include",     "sinclude",
        "SHELL",   "PATH",        ".ONESHELL",    ".EXPORT_ALL_VARIABLES",
        ".IGNORE", ".SHELLFLAGS", ".RECIPEPREFIX"};
    bool is_recipe = slice_starts(line, SLICE("\t"));
    line = slice_trim(line);
    if (!line.size || line.data[0] == '#')
        return false;
    if (mentions_any(line, anywhere, COUNT(anywhere)) ||
        (mentions_any(line, late, COUNT(late)) &&
         (is_recipe || !slice_contains(line, SLICE(":=")))))
        return true;
    for (size_t i = 0; i < COUNT(first_words); i++)
        if (slice_starts(line, slice_of(first_words[i])) &&
            !is_word_character(slice_part(line, strlen(first_words[i]), 1).data[0]))
            return true;
    // Of the commands that may fail, lave's own rm and mkdir never do.
    Slice command = slice_part(line, line.data[0] == '@', SIZE_MAX);
    return is_recipe && command.size && (command.data[0] == '+' || command.data[0] == '-') &&
           !slice_starts(command, SLICE("-rm ")) && !slice_starts(command, SLICE("-mkdir "));
}

static bool is_plain(Slice makefile)
{
    for (Slice line; slice_split(&makefile, '\n', &line);)
        if (needs_real_make(take_command(line, &makefile)))
            return false;
    return true;
}

// The whole build is one command, which runs in a copy of the project.
static void plan_real_make(Arena *arena, const Project *project, Choice choice, Plan *plan)
{
    const char *start[] = {"make", "--always-make", "--silent"};
    Step step = {.at = IN_FILE(project->makefile),
                 .words = make_arguments(arena, STRINGS(start), choice)};
    step.line = shell_join(arena, step.words);
    plan->steps.count = 0;
    vec_push(arena, &plan->steps, step);
}

static bool dry_run(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    // The flags of a make that is running lave, and anything that would translate the headings.
    const char *unwanted[] = {"MAKEFLAGS", "GNUMAKEFLAGS", "MAKELEVEL", "LANGUAGE",
                              "LC_ALL",    "LC_MESSAGES",  "LANG",      "variant"};
    Arena *arena = diagnostics->arena;
    Scratch patched = {0};
    int error = project->makefile_differs ? os_scratch_open(&patched, project->makefile_text) : 0;
    const char *start[] = {"make",
                           "--dry-run",
                           "--always-make",
                           "--trace",
                           "--no-print-directory",
                           "--file",
                           project->makefile_differs ? patched.path : project->makefile};
    Command command = {make_arguments(arena, STRINGS(start), choice), project->root,
                       os_environment_with(arena, STRINGS(unwanted))};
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
    make_read_commands(arena, project->makefile, outcome.output, plan);
    return true;
}

bool make_ask(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    *plan = (Plan){0};
    bool plain = is_plain(project->makefile_text);
    if ((plain || slice_contains(project->makefile_text, SLICE("crc32.py"))) &&
        !dry_run(project, choice, plan, diagnostics))
        return false;
    if (!plain)
        plan_real_make(diagnostics->arena, project, choice, plan);
    return plan->steps.count ||
           report_error(diagnostics, IN_FILE(project->makefile),
                        "make has no commands for this target; name another with --target");
}
