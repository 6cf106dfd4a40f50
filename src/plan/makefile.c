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
    Strings comparisons; // NAME=VALUE for each "ifeq ($(NAME), VALUE)"
    Strings compared;    // their names
    Strings free;        // names that are used in any other way
    bool includes;       // so there may be more that we cannot see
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
    strings_add(arena, &survey->comparisons,
                text_format(arena, "%.*s=%.*s", SLICE_ARGS(name), SLICE_ARGS(value)));
    return true;
}

static Survey survey_makefile(Arena *arena, Slice text)
{
    Survey survey = {0};
    for (Slice line; slice_split(&text, '\n', &line);) {
        line = slice_trim(line);
        if (slice_starts(line, SLICE("#")) || survey_comparison(arena, line, &survey))
            continue;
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

// The default variant is no value of `variant`, and some variants are reached by another setting.
// Finds settings under which make compares with the wanted variant's references.
static bool search_for_variant(const Project *project, const Survey *survey, Choice choice,
                               const char *wanted, Plan *plan, Arena *arena)
{
    vec_each (comparison, &survey->comparisons) {
        const char *name = setting_name(arena, *comparison);
        if (text_equal(name, "variant") || settings_get(choice.settings, name))
            continue;
        Choice trial = choice;
        trial.settings = settings_with(arena, choice.settings, name, setting_value(*comparison));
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
    const char *standard = variant_of_references(&plan);
    *variants = (Strings){0};
    if (standard || named.count)
        vec_push(arena, variants, standard ? standard : DEFAULT_VARIANT);
    vec_each (name, &named)
        strings_add(arena, variants, *name);
    Strings others = unnamed_variants(arena, project, &plan, *variants);
    vec_each (other, &others)
        if (search_for_variant(project, &survey, choice, *other, &plan, arena))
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
    if (!wanted || is_named || text_equal(wanted, found ? found : DEFAULT_VARIANT)) {
        plan->variant = found && !is_named ? found : wanted;
        return STATUS_OK;
    }
    if (strings_contain(unnamed_variants(arena, project, plan, named), wanted) &&
        search_for_variant(project, &survey, choice, wanted, plan, arena)) {
        plan->variant = wanted;
        return STATUS_OK;
    }
    Strings known = {0};
    status = makefile_variants(project, choice, &known, diagnostics);
    return status == STATUS_OK ? report_unknown(diagnostics, "variant", wanted, known) : status;
}
