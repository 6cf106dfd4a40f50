#include "plan/plan.h"

#include "base/hash.h"
#include "base/options.h"
#include "base/path.h"
#include "plan/kinds.h"
#include "plan/settings.h"

#include <string.h>

enum { LONGEST_LABEL = 200 };

Status report_unknown(Diagnostics *diagnostics, const char *what, const char *name, Strings known)
{
    Arena *arena = diagnostics->arena;
    Suggestion suggestion = {.word = name};
    vec_each (candidate, &known)
        suggestion_offer(&suggestion, *candidate);
    const char *list = known.count
                           ? text_format(arena, "known: %s", strings_join(arena, known, ", "))
                           : "this project has none";
    report_error(diagnostics, NOWHERE, "unknown %s '%s' (%s)%s", what, name, list,
                 suggestion_text(arena, &suggestion));
    return STATUS_USAGE;
}

// Each setting defines a symbol.
static void plan_one_source(Arena *arena, const Project *project, Choice choice, Plan *plan)
{
    const char *stem = path_stem(arena, project->source);
    const char *words[] = {"beebasm",
                           "-i",
                           project->source,
                           "-o",
                           text_format(arena, "%s.bin", stem),
                           "-dp",
                           text_format(arena, "%s.ssd", stem)};
    Step step = {.line = project->source};
    for (size_t i = 0; i < COUNT(words); i++)
        vec_push(arena, &step.words, words[i]);
    vec_each (setting, &choice.settings) {
        const char *value = setting_value(*setting);
        uint32_t number = 0;
        vec_push(arena, &step.words,
                 options_number(value + (*value == '-'), &number) ? "-D" : "-S");
        vec_push(arena, &step.words, *setting);
    }
    *plan = (Plan){.variant = settings_get(choice.settings, "variant")};
    vec_push(arena, &plan->steps, step);
}

// Names the variant, then whatever else the user chose that can change the result.
static const char *make_label(Arena *arena, const char *variant, Choice choice)
{
    static const char *const unlabelled[] = {"variant", "BEEBASM", "PYTHON"};
    Strings parts = choice.settings;
    for (size_t i = 0; i < COUNT(unlabelled); i++)
        parts = settings_without(arena, parts, unlabelled[i]);
    strings_sort(parts);
    vec_each (target, &choice.targets)
        vec_push(arena, &parts, *target);
    char *label = text_format(arena, "%s%s%s", variant ? variant : "",
                              variant && parts.count ? "+" : "", strings_join(arena, parts, "+"));
    bool awkward = label[0] == '.' || strchr(label, '/') || strlen(label) > LONGEST_LABEL;
    return awkward ? text_format(arena, "settings-%08x", hash_crc32(slice_of(label))) : label;
}

Status project_variants(const Project *project, Choice choice, Strings *variants,
                        Diagnostics *diagnostics)
{
    choice.settings = settings_without(diagnostics->arena, choice.settings, "verify");
    if (project->makefile)
        return makefile_variants(project, choice, variants, diagnostics);
    *variants = ini_variants(diagnostics->arena, project);
    return STATUS_OK;
}

Status plan_make(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    // Under verify=no a Makefile would not say what to compare with, and differences are worth
    // reporting even when they are meant.
    const char *verify = settings_get(choice.settings, "verify");
    choice.settings = settings_without(arena, choice.settings, "verify");
    if (choice.targets.count && !project->makefile) {
        report_error(diagnostics, NOWHERE, "--target needs a project that is built by a Makefile");
        return STATUS_USAGE;
    }
    Status status = STATUS_OK;
    if (project->makefile)
        status = makefile_plan(project, choice, plan, diagnostics);
    else if (project->source)
        plan_one_source(arena, project, choice, plan);
    else
        status = ini_plan_steps(project, choice, plan, diagnostics);
    if (status != STATUS_OK)
        return status;
    ini_plan_checks(arena, project, plan);
    plan->expects_differences = verify && text_equal(verify, "no");
    plan->label = make_label(arena, plan->variant, choice);
    return STATUS_OK;
}

bool step_mentions(const Step *step, const char *extension)
{
    return strcasestr(step->line, extension);
}

bool plan_mentions(const Plan *plan, const char *extension)
{
    vec_each (step, &plan->steps)
        if (step_mentions(step, extension))
            return true;
    return false;
}
