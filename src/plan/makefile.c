// A Makefile's settings and variants. make takes any NAME=VALUE, so a typing mistake would silently
// build the default. The Makefile's own comparisons tell which names and values mean something.
#include "plan/kinds.h"

#include "base/os.h"
#include "base/path.h"
#include "plan/make.h"
#include "plan/settings.h"

#include <string.h>

// The name of a default variant that has no references to be named after.
#define DEFAULT_VARIANT "default"

typedef struct {
    Strings comparisons;  // NAME=VALUE for each "ifeq ($(NAME), VALUE)"
    Strings compared;     // their names
    Strings free;         // names that are used in any other way
    const char *standard; // from "variant ?= NAME"
    const char *latest;   // comparison
    bool includes;        // so there may be more that we cannot see
} Survey;

// The name in the next $(NAME) or ${NAME}.
static bool take_reference(Slice *rest, Slice *name)
{
    for (Slice skipped; slice_split(rest, '$', &skipped);) {
        size_t size = 1;
        while (size < rest->size &&
               (is_word_character(rest->data[size]) || rest->data[size] == '-'))
            size++;
        if (size > 1 && size < rest->size && strchr("({", rest->data[0]) &&
            strchr(")}:", rest->data[size])) {
            *name = slice_part(*rest, 1, size - 1);
            *rest = slice_part(*rest, size + 1, SIZE_MAX);
            return true;
        }
    }
    return false;
}

static bool survey_comparison(Arena *arena, Slice line, Survey *survey)
{
    if (slice_starts(line, SLICE("else ")))
        line = slice_trim(slice_part(line, strlen("else "), SIZE_MAX));
    Slice name;
    Slice value;
    if (!(slice_starts(line, SLICE("ifeq")) || slice_starts(line, SLICE("ifneq"))) ||
        !take_reference(&line, &name) || !slice_starts(line = slice_trim(line), SLICE(",")) ||
        !slice_split(&line, ')', &value) || slice_contains(value, SLICE("$")))
        return false;
    value = slice_trim(slice_part(value, 1, SIZE_MAX));
    strings_add(arena, &survey->compared, slice_string(arena, name));
    survey->latest = text_format(arena, "%.*s=%.*s", SLICE_ARGS(name), SLICE_ARGS(value));
    strings_add(arena, &survey->comparisons, survey->latest);
    return true;
}

static Survey survey_makefile(Arena *arena, Slice text)
{
    Survey survey = {0};
    for (Slice line; slice_split(&text, '\n', &line);) {
        line = slice_trim(line);
        if (slice_starts(line, SLICE("#")) || survey_comparison(arena, line, &survey))
            continue;
        Slice value = line;
        Slice assigned = SLICE("");
        slice_split(&value, '=', &assigned);
        assigned.size -= assigned.size && strchr("?:", assigned.data[assigned.size - 1]);
        if (slice_equal(slice_trim(assigned), SLICE("variant")))
            survey.standard = slice_string(arena, slice_trim(value));
        survey.includes |= slice_starts(line, SLICE("include ")) ||
                           slice_starts(line, SLICE("-include ")) ||
                           slice_starts(line, SLICE("export"));
        if (slice_starts(line, SLICE("ifdef ")) || slice_starts(line, SLICE("ifndef ")))
            strings_add(
                arena, &survey.free,
                slice_string(arena, slice_trim(slice_part(line, strlen("ifdef "), SIZE_MAX))));
        for (Slice name; take_reference(&line, &name);)
            strings_add(arena, &survey.free, slice_string(arena, name));
    }
    return survey;
}

static Strings values_of(Arena *arena, const Survey *survey, const char *name)
{
    Strings values = {0};
    vec_each (comparison, &survey->comparisons)
        if (text_equal(setting_name(arena, *comparison), name))
            vec_push(arena, &values, setting_value(*comparison));
    return values;
}

static Status check_settings(const Survey *survey, Strings settings, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    vec_each (setting, &settings) {
        const char *name = setting_name(arena, *setting);
        if (survey->includes || strings_contain(survey->free, name) ||
            text_equal(name, "variant") || text_equal(name, "BEEBASM"))
            continue;
        if (!strings_contain(survey->compared, name))
            return report_unknown(diagnostics, "setting", name, survey->compared);
        if (!strings_contain(survey->comparisons, *setting) &&
            !text_equal(setting_value(*setting), "yes"))
            report_warning(diagnostics, NOWHERE, "'%s' has no effect; the Makefile looks for: %s",
                           *setting, strings_join(arena, values_of(arena, survey, name), ", "));
    }
    return STATUS_OK;
}

// References are kept in a folder for each variant, side by side.
static const char *variant_of_references(const Plan *plan)
{
    return plan->references && strchr(plan->references, '/') ? path_name(plan->references) : NULL;
}

// Some variants are reached by another setting: the one that the Makefile tests just before it
// names them. Plans with that setting, if make then compares with the wanted variant's references.
static bool plan_by_other_setting(Arena *arena, const Project *project, Choice choice,
                                  const char *wanted, Plan *plan)
{
    Slice text = project->makefile_text;
    Slice ending = slice_of(text_format(arena, "%s\n", wanted));
    for (const char *c = text.data;
         (c = memmem(c, (size_t)(text.data + text.size - c), ending.data, ending.size)); c++) {
        const char *setting =
            survey_makefile(arena, (Slice){text.data, (size_t)(c - text.data)}).latest;
        if (!setting || settings_get(choice.settings, setting_name(arena, setting)))
            continue;
        Choice trial = choice;
        trial.settings = settings_with(arena, choice.settings, setting_name(arena, setting),
                                       setting_value(setting));
        Diagnostics ignored = {.arena = arena};
        const char *found =
            make_ask(project, trial, plan, &ignored) ? variant_of_references(plan) : NULL;
        if (found && text_equal(found, wanted)) {
            plan->settings = trial.settings;
            return true;
        }
    }
    return false;
}

static const char *standard_variant(const Survey *survey, const Plan *plan)
{
    const char *by_references = variant_of_references(plan);
    return by_references ? by_references : survey->standard ? survey->standard : DEFAULT_VARIANT;
}

// Variants that have references but that the Makefile does not name.
static Strings unnamed_variants(Arena *arena, const Project *project, const Plan *plan,
                                Strings named)
{
    Strings unnamed = {0};
    Strings entries = {0};
    const char *parent = NULL;
    if (variant_of_references(plan)) {
        parent = path_join(arena, project->root, path_folder(arena, plan->references));
        os_list_folder(arena, parent, &entries);
    }
    vec_each (entry, &entries)
        if (!strings_contain(named, *entry) &&
            os_file_info(path_join(arena, parent, *entry)).kind == FILE_FOLDER)
            vec_push(arena, &unnamed, *entry);
    return unnamed;
}

Status makefile_variants(const Project *project, Choice choice, Strings *variants,
                         Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Survey survey = survey_makefile(arena, project->makefile_text);
    choice.settings = settings_without(arena, choice.settings, "variant");
    Plan plan;
    if (!make_ask(project, choice, &plan, diagnostics))
        return STATUS_ERROR;
    Strings named = values_of(arena, &survey, "variant");
    *variants = (Strings){0};
    if (variant_of_references(&plan) || named.count)
        vec_push(arena, variants, standard_variant(&survey, &plan));
    vec_each (name, &named)
        strings_add(arena, variants, *name);
    Strings others = unnamed_variants(arena, project, &plan, *variants);
    vec_each (other, &others)
        if (plan_by_other_setting(arena, project, choice, *other, &plan))
            vec_push(arena, variants, *other);
    return STATUS_OK;
}

Status makefile_plan(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Survey survey =
        choice.settings.count ? survey_makefile(arena, project->makefile_text) : (Survey){0};
    Status status = check_settings(&survey, choice.settings, diagnostics);
    if (status != STATUS_OK)
        return status;
    const char *wanted = settings_get(choice.settings, "variant");
    Strings named = values_of(arena, &survey, "variant");
    bool is_named =
        wanted && (strings_contain(named, wanted) ||
                   (!named.count && (survey.includes || strings_contain(survey.free, "variant"))));
    if (!is_named)
        choice.settings = settings_without(arena, choice.settings, "variant");
    if (!make_ask(project, choice, plan, diagnostics))
        return STATUS_ERROR;
    plan->settings = choice.settings;

    const char *found = variant_of_references(plan);
    if (!wanted || is_named || text_equal(wanted, standard_variant(&survey, plan))) {
        plan->variant = found && !is_named ? found : wanted;
        return STATUS_OK;
    }
    if (strings_contain(unnamed_variants(arena, project, plan, named), wanted) &&
        plan_by_other_setting(arena, project, choice, wanted, plan)) {
        plan->variant = wanted;
        return STATUS_OK;
    }
    Strings known = {0};
    status = makefile_variants(project, choice, &known, diagnostics);
    return status == STATUS_OK ? report_unknown(diagnostics, "variant", wanted, known) : status;
}
