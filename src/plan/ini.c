// lave.ini, which docs/projects.md describes.
#include "plan/kinds.h"

#include "base/hash.h"
#include "base/os.h"
#include "plan/settings.h"
#include "plan/shell.h"

#include <ini.h>
#include <string.h>

enum { LONGEST_LINE = 16 << 10 };

typedef struct {
    Arena *arena;
    Slice rest;
    Location at;
    Entries *entries;
    bool too_long;
} IniReader;

// Hands inih one line at a time, so that each entry knows its place.
static char *read_line(char *line, int capacity, void *context)
{
    IniReader *reader = context;
    if (!slice_split(&reader->rest, '\n', &reader->at.text))
        return NULL;
    reader->at.line++;
    reader->too_long = reader->at.text.size + 2 > (size_t)capacity;
    if (reader->too_long)
        return NULL;
    memcpy(line, reader->at.text.data, reader->at.text.size);
    line[reader->at.text.size] = '\0';
    return line;
}

static int add_entry(void *context, const char *section, const char *name, const char *value)
{
    IniReader *reader = context;
    Arena *arena = reader->arena;
    // To a shell, " ;" starts another command and not a comment.
    Slice rest = reader->at.text;
    Slice key;
    if (text_equal(name, "run") && slice_split(&rest, '=', &key) &&
        slice_equal(slice_trim(key), SLICE("run")))
        value = slice_string(arena, slice_trim(rest));
    vec_push(arena, reader->entries,
             (Entry){slice_string(arena, slice_trim(slice_of(section))),
                     slice_string(arena, slice_of(name)), slice_string(arena, slice_of(value)),
                     reader->at});
    return true;
}

// For "[checksums pal]" and the kind "checksums", gives "pal". Null if it is another kind.
static const char *section_variant(const Entry *entry, const char *kind)
{
    const char *rest = entry->section + strlen(kind);
    if (!text_starts(entry->section, kind) || (*rest && *rest != ' '))
        return NULL;
    return rest + strspn(rest, " ");
}

static const char *project_value(const Project *project, const char *name)
{
    const char *value = NULL;
    vec_each (entry, &project->ini)
        if (text_equal(entry->section, "project") && text_equal(entry->name, name))
            value = entry->value;
    return value;
}

Strings ini_variants(Arena *arena, const Project *project)
{
    const char *list = project_value(project, "variants");
    Strings variants = {0};
    for (const char *c = list ? list : ""; *(c += strspn(c, " \t,")); c += strcspn(c, " \t,"))
        strings_add(arena, &variants, slice_string(arena, (Slice){c, strcspn(c, " \t,")}));
    return variants;
}

bool ini_has_steps(const Project *project)
{
    vec_each (entry, &project->ini)
        if (text_equal(entry->section, "steps"))
            return true;
    return false;
}

static bool require_one_of(const Entry *entry, const char *what, const char *word, Strings known,
                           Diagnostics *diagnostics)
{
    if (strings_contain(known, word))
        return true;
    report_unknown(diagnostics, what, word, known);
    vec_last(&diagnostics->list)->location = entry->at;
    return false;
}

static Strings option_names(Arena *arena, const Project *project)
{
    Strings names = {0};
    vec_each (entry, &project->ini)
        if (text_equal(entry->section, "options") || section_variant(entry, "variant"))
            strings_add(arena, &names, entry->name);
    return names;
}

static bool check_references(const Project *project, const Entry *entry, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Strings known = option_names(arena, project);
    if (ini_variants(arena, project).count || !ini_has_steps(project))
        vec_push(arena, &known, "variant");
    for (const char *c = entry->value; (c = strstr(c, "${"));) {
        c += 2;
        const char *name = slice_string(arena, (Slice){c, strcspn(c, "}")});
        if (!os_variable(name) && !require_one_of(entry, "option", name, known, diagnostics))
            return false;
    }
    return true;
}

static bool check_entry(const Project *project, const Entry *entry, Diagnostics *diagnostics)
{
    const char *sections[] = {"project", "options", "variant", "steps", "checksums", "offsets"};
    const char *project_keys[] = {"variants", "references", "checksums", "layout"};
    const char *step_keys[] = {"run"};
    Arena *arena = diagnostics->arena;
    if (text_starts(entry->value, "\u00A0") || strstr(entry->name, "\u00A0"))
        return report_error(diagnostics, entry->at,
                            "this line has a no-break space; use a plain one");
    const char *variant = section_variant(entry, "variant");
    if (!variant && (variant = section_variant(entry, "checksums"))) {
        if (!hash_is_digest(slice_of(entry->value)))
            return report_error(diagnostics, entry->at,
                                "a checksum is a CRC-32 (8 hex digits) or a SHA-256 (64)");
        if (!*variant || !ini_has_steps(project))
            return true;
    }
    if (variant)
        return require_one_of(entry, "variant", variant, ini_variants(arena, project), diagnostics);
    const char *layouts[] = {"fixed", "free"};
    if (text_equal(entry->section, "project") && text_equal(entry->name, "layout"))
        return require_one_of(entry, "layout", entry->value, STRINGS(layouts), diagnostics);
    if (text_equal(entry->section, "project"))
        return require_one_of(entry, "key", entry->name, STRINGS(project_keys), diagnostics) &&
               check_references(project, entry, diagnostics);
    if (text_equal(entry->section, "steps"))
        return require_one_of(entry, "key", entry->name, STRINGS(step_keys), diagnostics) &&
               check_references(project, entry, diagnostics);
    return require_one_of(entry, "section", entry->section, STRINGS(sections), diagnostics);
}

bool ini_load(Project *project, Slice text, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    if (text_is_utf16(text))
        return report_error(diagnostics, IN_FILE("lave.ini"),
                            "this is UTF-16 text; save it as UTF-8");
    ini_max_line = LONGEST_LINE;
    ini_allow_multiline = false;
    IniReader reader = {arena, text_normalise(arena, text), IN_FILE("lave.ini"), &project->ini,
                        false};
    int bad_line = ini_parse_stream(read_line, &reader, add_entry, &reader);
    if (reader.too_long)
        return report_error(diagnostics, reader.at, "a line can hold at most %d KiB",
                            LONGEST_LINE >> 10);
    if (bad_line)
        return report_error(diagnostics, (Location){"lave.ini", (unsigned)bad_line, 0, {0}},
                            "expected [SECTION] or NAME = VALUE");
    vec_each (entry, &project->ini)
        if (!check_entry(project, entry, diagnostics))
            return false;
    return true;
}

// The defaults, then the variant's values, then the user's.
static Strings gather_settings(Arena *arena, const Project *project, Choice choice,
                               const char *variant)
{
    Strings settings = {0};
    vec_each (entry, &project->ini)
        if (text_equal(entry->section, "options"))
            settings = settings_with(arena, settings, entry->name, entry->value);
    vec_each (entry, &project->ini) {
        const char *owner = section_variant(entry, "variant");
        if (owner && variant && text_equal(owner, variant))
            settings = settings_with(arena, settings, entry->name, entry->value);
        else if (owner && !settings_get(settings, entry->name))
            settings = settings_with(arena, settings, entry->name, "");
    }
    vec_each (setting, &choice.settings)
        settings =
            settings_with(arena, settings, setting_name(arena, *setting), setting_value(*setting));
    return variant ? settings_with(arena, settings, "variant", variant) : settings;
}

Status ini_plan_steps(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Strings variants = ini_variants(arena, project);
    Strings options = option_names(arena, project);
    *plan = (Plan){.variant = settings_get(choice.settings, "variant")};
    if (plan->variant && !strings_contain(variants, plan->variant))
        return report_unknown(diagnostics, "variant", plan->variant, variants);
    if (!plan->variant && variants.count)
        plan->variant = variants.items[0];
    vec_each (setting, &choice.settings) {
        const char *name = setting_name(arena, *setting);
        if (!text_equal(name, "variant") && !strings_contain(options, name))
            return report_unknown(diagnostics, "setting", name, options);
    }
    plan->settings = gather_settings(arena, project, choice, plan->variant);
    vec_each (entry, &project->ini) {
        if (!text_equal(entry->section, "steps"))
            continue;
        Step step = shell_parse(arena, entry->value, plan->settings);
        step.at = entry->at;
        vec_push(arena, &plan->steps, step);
    }
    return STATUS_OK;
}

static const char *project_path(Arena *arena, const Project *project, const Plan *plan,
                                const char *name)
{
    const char *value = project_value(project, name);
    if (!value)
        return NULL;
    Strings settings =
        settings_with(arena, plan->settings, "variant", plan->variant ? plan->variant : "");
    Step expanded = shell_parse(arena, text_format(arena, "\"%s\"", value), settings);
    return expanded.words.count == 1 ? expanded.words.items[0] : value;
}

void ini_plan_checks(Arena *arena, const Project *project, Plan *plan)
{
    const char *references = project_path(arena, project, plan, "references");
    if (references) {
        plan->references = references;
        plan->outputs = NULL;
    }
    const char *layout = project_value(project, "layout");
    plan->keeps_layout = !layout || !text_equal(layout, "free");
    plan->checksum_file = project_path(arena, project, plan, "checksums");
    vec_each (entry, &project->ini) {
        const char *variant = section_variant(entry, "checksums");
        if (variant && (!*variant || (plan->variant && text_equal(variant, plan->variant))))
            vec_push(arena, &plan->checksums, *entry);
        if (text_equal(entry->section, "offsets"))
            vec_push(arena, &plan->offsets, *entry);
    }
}
