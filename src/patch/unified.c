#include "patch/unified.h"

#include "base/path.h"
#include "base/table.h"
#include "patch/hunks.h"

#include <string.h>

// Each change copies its file, so a patch that returns to a large file again and again is stopped.
enum { MOST_BYTES_PATCHED = 128 << 20 };

// Which of a change's names is the file's path. `diff -u x.orig x` gives it as the new name, and
// `diff -ru old new` as what the names end with.
typedef enum { NAMED_NEW, NAMED_OLD, NAMED_BY_BOTH } Naming;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *name;
    FileReader tree;
    PatchedFiles *changed;
    Table positions; // path to its index in `changed`
    Naming naming;   // for new files, which cannot be looked for
    size_t bytes_patched;
} Patcher;

static void remember_position(Patcher *patcher, size_t index)
{
    table_entry(patcher->arena, &patcher->positions, slice_of(patcher->changed->items[index].path))
        ->value = arena_copy(patcher->arena, &index, sizeof index);
}

static void record(Patcher *patcher, PatchedFile file)
{
    const size_t *index = table_get(&patcher->positions, slice_of(file.path));
    if (index) {
        patcher->changed->items[*index] = file;
        return;
    }
    vec_push(patcher->arena, patcher->changed, file);
    remember_position(patcher, patcher->changed->count - 1);
}

// Gives null, or why the file cannot be read.
static const char *read_file(const Patcher *patcher, const char *path, Slice *contents)
{
    const size_t *index = table_get(&patcher->positions, slice_of(path));
    if (!index)
        return patcher->tree.read(patcher->tree.context, path, contents);
    const PatchedFile *file = &patcher->changed->items[*index];
    *contents = file->contents;
    return file->removed ? "a patch has removed it" : NULL;
}

static const char *clean_path(Arena *arena, const char *name)
{
    char *slashed = slice_string(arena, slice_of(name));
    for (char *c = slashed; (c = strchr(c, '\\'));)
        *c = '/';
    return path_clean(arena, slashed);
}

static bool starts_part(const char *name, const char *at)
{
    return at == name || at[-1] == '/' || at[-1] == '\\';
}

// The whole parts that both names end with. A lone name loses its a/ or b/.
static const char *shared_ending(const Change *change)
{
    const char *old = strchr(change->old_name, '\0');
    const char *new = strchr(change->new_name, '\0');
    const char *ending = change->new_name;
    while (old > change->old_name && new > change->new_name && * --old == *--new)
        if (starts_part(change->old_name, old) && starts_part(change->new_name, new))
            ending = new;
    bool is_lone = change->kind != CHANGE_EDIT && !change->is_git &&
                   text_equal(change->old_name, change->new_name);
    return is_lone && (text_starts(ending, "a/") || text_starts(ending, "b/")) ? ending + 2
                                                                               : ending;
}

static const char *path_by(const Patcher *patcher, const Change *change, Naming naming)
{
    return clean_path(patcher->arena, naming == NAMED_NEW   ? change->new_name
                                      : naming == NAMED_OLD ? change->old_name
                                                            : shared_ending(change));
}

// The first way of naming the file that finds it.
static Naming find_naming(const Patcher *patcher, const Change *change)
{
    bool has_prefixes = change->is_git || (text_starts(change->old_name, "a/") &&
                                           text_starts(change->new_name, "b/"));
    if (has_prefixes)
        return NAMED_BY_BOTH;
    if (change->kind == CHANGE_CREATE)
        return patcher->naming;
    for (Naming naming = NAMED_NEW; naming < NAMED_BY_BOTH; naming++) {
        const char *path = path_by(patcher, change, naming);
        Slice unused;
        if (path_is_inside(path) && !read_file(patcher, path, &unused))
            return naming;
    }
    return NAMED_BY_BOTH;
}

static bool check_inside(const Patcher *patcher, Location at, const char *path)
{
    return (path_is_inside(path) && !text_equal(path, ".")) ||
           report_error(patcher->diagnostics, at, "'%s' is not a file inside the project", path);
}

static bool change_contents(Patcher *patcher, const Change *change, const char *path,
                            Slice *contents)
{
    Diagnostics *diagnostics = patcher->diagnostics;
    Location at = {patcher->name, change->number};
    patcher->bytes_patched += contents->size;
    if (change->binary.deflated.size) {
        const char *problem = git_binary_apply(patcher->arena, &change->binary, contents);
        if (problem)
            return report_error(diagnostics, at, "cannot patch '%s': %s", path, problem);
    } else if (!hunks_apply(diagnostics, patcher->name, change, path, contents)) {
        return false;
    }
    patcher->bytes_patched += contents->size + change->binary.size;
    return patcher->bytes_patched <= MOST_BYTES_PATCHED ||
           report_error(diagnostics, at, "the patch reads and writes more than %d MiB of files",
                        MOST_BYTES_PATCHED >> 20);
}

static bool apply_change(Patcher *patcher, const Change *change)
{
    Diagnostics *diagnostics = patcher->diagnostics;
    Location at = {patcher->name, change->number};
    bool moves = change->kind == CHANGE_RENAME || change->kind == CHANGE_COPY;
    const char *to = path_by(patcher, change, moves ? NAMED_NEW : find_naming(patcher, change));
    const char *from = moves ? path_by(patcher, change, NAMED_OLD) : to;
    if (!check_inside(patcher, at, from) || !check_inside(patcher, at, to))
        return false;

    Slice contents = SLICE("");
    const char *problem =
        change->kind == CHANGE_CREATE ? NULL : read_file(patcher, from, &contents);
    if (problem)
        return report_error(diagnostics, at, "cannot patch '%s': %s%s", from, problem,
                            change->kind == CHANGE_EDIT ? "" : "; is the patch already applied?");
    if (!change_contents(patcher, change, from, &contents))
        return false;

    Slice existing;
    if ((moves || change->kind == CHANGE_CREATE) && !read_file(patcher, to, &existing))
        return report_error(diagnostics, at, "the patch makes '%s', which exists%s", to,
                            slice_equal(existing, contents) ? ": it is already applied" : "");
    if (change->kind == CHANGE_DELETE && contents.size)
        return report_error(diagnostics, at,
                            "the patch removes '%s', which has lines that it does not expect", to);
    if (change->kind == CHANGE_RENAME)
        record(patcher, (PatchedFile){from, SLICE(""), .removed = true});
    record(patcher, (PatchedFile){to, contents, .removed = change->kind == CHANGE_DELETE});
    return true;
}

bool unified_apply(Diagnostics *diagnostics, const char *patch_name, Slice patch, FileReader tree,
                   PatchedFiles *changed)
{
    Changes changes = {0};
    if (!diff_parse(diagnostics, patch_name, patch, &changes))
        return false;
    Patcher patcher = {diagnostics->arena,     diagnostics, patch_name, tree, changed,
                       .naming = NAMED_BY_BOTH};
    for (size_t i = 0; i < changed->count; i++)
        remember_position(&patcher, i);
    vec_each (change, &changes) {
        if (change->kind == CHANGE_EDIT) {
            patcher.naming = find_naming(&patcher, change);
            break;
        }
    }
    // Git's copies are of files as they were before the patch, so they come first.
    vec_each (change, &changes)
        if (change->kind == CHANGE_COPY && !apply_change(&patcher, change))
            return false;
    vec_each (change, &changes)
        if (change->kind != CHANGE_COPY && !apply_change(&patcher, change))
            return false;
    return true;
}
