// Compares what this build made, and only that, with what the project and the world expect.
#include "build/internal.h"

#include "base/path.h"
#include "verify/published.h"

typedef struct {
    Build *build;
    Job reader;
    Table by_path;
    Table by_name;
} Verifier;

bool is_image(const char *path)
{
    static const char *const extensions[] = {".ssd", ".dsd", ".uef", ".nes", ".d64", ".dsk"};
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (path_has_extension(path, extensions[i]))
            return true;
    return false;
}

bool read_reference(const Build *build, Job *job, const char *path, Slice *reference)
{
    const Plan *plan = &build->plan;
    return plan->references &&
           (!plan->outputs || text_equal(path_folder(build->arena, path), plan->outputs)) &&
           !job_try_read(job, path_join(build->arena, plan->references, path_name(path)),
                         reference);
}

static FileCheck *add_check(Verifier *verifier, FileCheck check)
{
    Build *build = verifier->build;
    FileCheck *kept = arena_copy(build->arena, &check, sizeof check);
    vec_push(build->arena, &build->checks, kept);
    table_entry(build->arena, &verifier->by_path, slice_of(check.path))->value = kept;
    table_entry(build->arena, &verifier->by_name, slice_of(path_name(check.path)))->value = kept;
    return kept;
}

static bool list_made_files(Verifier *verifier)
{
    Build *build = verifier->build;
    vec_each (version, &build->workspace.versions) {
        File *file = *version;
        FileCheck check = {file->path, file, .is_image = is_image(file->path)};
        if (file->step == MODS_STEP || !workspace_is_final(&build->workspace, file))
            continue;
        if (!file_contents(&build->workspace, file, &check.contents, &build->diagnostics))
            return false;
        add_check(verifier, check);
    }
    return true;
}

// An expected file is found by its path, or else by its name.
static FileCheck *find_expected(Verifier *verifier, const char *path)
{
    FileCheck *check = table_get(&verifier->by_path, slice_of(path));
    if (!check)
        check = table_get(&verifier->by_name, slice_of(path));
    return check ? check : add_check(verifier, (FileCheck){.path = path});
}

static void set_outcome(FileCheck *check, bool same)
{
    check->reference = check->file && same && check->reference != DIFFERENT ? SAME : DIFFERENT;
}

static bool check_references(Verifier *verifier)
{
    Build *build = verifier->build;
    const Plan *plan = &build->plan;
    Strings names;
    int error = os_list_folder(build->arena,
                               workspace_tree_path(&build->workspace, plan->references), &names);
    if (error)
        return report_error(&build->diagnostics, NOWHERE, "cannot read the references in '%s': %s",
                            plan->references, os_error_text(error));
    size_t count = 0;
    vec_each (name, &names) {
        const char *path = path_join(build->arena, plan->references, *name);
        // A tree's own comparison looks at nothing but binaries.
        if (plan->outputs ? !path_has_extension(*name, ".bin")
                          : **name == '.' || path_has_extension(*name, ".md") ||
                                os_file_info(workspace_tree_path(&build->workspace, path)).kind ==
                                    FILE_FOLDER)
            continue;
        FileCheck *check = find_expected(
            verifier, path_join(build->arena, plan->outputs ? plan->outputs : ".", *name));
        if (!job_read(&verifier->reader, path, &check->expected))
            return false;
        count++;
        set_outcome(check, slice_equal(check->contents, check->expected));
    }
    return count || report_error(&build->diagnostics, NOWHERE, "there are no references in '%s'",
                                 plan->references);
}

static void check_digest(Verifier *verifier, const char *path, Slice digest)
{
    Arena *arena = verifier->build->arena;
    FileCheck *check = find_expected(verifier, path_clean(arena, path));
    set_outcome(check, hash_has_digest(arena, check->contents, digest));
}

// Lines are "DIGEST  NAME", as sha256sum writes them.
static bool check_checksum_file(Verifier *verifier, const char *path)
{
    Build *build = verifier->build;
    Slice text;
    if (!job_read(&verifier->reader, path, &text))
        return false;
    Location at = {.file = path};
    for (text = text_normalise(build->arena, text); slice_split(&text, '\n', &at.text);) {
        Slice line = slice_trim(at.text);
        size_t digits = 0;
        at.line++;
        if (!line.size || line.data[0] == '#')
            continue;
        while (digits < line.size && hex_digit(line.data[digits]) >= 0)
            digits++;
        Slice name = slice_trim(slice_part(line, digits, SIZE_MAX));
        if (!hash_is_digest(slice_part(line, 0, digits)) || !name.size)
            return report_error(&build->diagnostics, at,
                                "expected a CRC-32 or SHA-256, then a name");
        check_digest(verifier,
                     slice_string(build->arena, slice_part(name, name.data[0] == '*', SIZE_MAX)),
                     slice_part(line, 0, digits));
    }
    return true;
}

static bool is_published(Arena *arena, const Published *row, Slice contents)
{
    return row->size == contents.size &&
           slice_equal(row->sha256, slice_of(hash_sha256(arena, contents)));
}

// An older commit or a fork keeps its own image in the tree, and ours does not describe it.
static bool tree_has_another_image(Build *build, const FileCheck *check, const Published *row)
{
    Slice committed;
    return os_read_file(build->arena, workspace_tree_path(&build->workspace, check->path),
                        &committed) == 0 &&
           !is_published(build->arena, row, committed);
}

// The published checksums bind a build that makes an image of a published name and variant. For any
// other build they can only confirm.
static void check_published(Build *build)
{
    PublishedList rows = published_list(build->arena, build->plan.variant);
    Slice repository = SLICE("");
    vec_each (check, &build->checks) {
        const Published *row = (*check)->is_image && (*check)->file
                                   ? published_find(rows, SLICE(""), path_name((*check)->path))
                                   : NULL;
        repository = row && build->plan.variant ? row->repository : repository;
    }
    vec_each (item, &build->checks) {
        FileCheck *check = *item;
        Slice name = slice_of(path_name(check->path));
        vec_each (row, &rows) {
            if (!check->file || check->published == SAME || !slice_equal(row->name, name) ||
                (repository.size && !slice_equal(row->repository, repository)))
                continue;
            if (is_published(build->arena, row, check->contents))
                check->published = SAME;
            else if (repository.size && check->is_image &&
                     tree_has_another_image(build, check, row))
                build->is_other_version = true;
            else if (repository.size)
                check->published = DIFFERENT;
        }
    }
}

static Verdict reach_verdict(const Build *build)
{
    bool checked = false;
    bool differs = false;
    size_t images = 0;
    size_t published_images = 0;
    vec_each (item, &build->checks) {
        const FileCheck *check = *item;
        checked |= check->reference != UNCHECKED;
        differs |= check_differs(check);
        images += check->is_image;
        published_images +=
            check->is_image && check->published == SAME && check->reference != DIFFERENT;
    }
    bool images_are_published = images && published_images == images;
    if (!differs)
        return checked || images_are_published ? VERDICT_VERIFIED : VERDICT_NOTHING_TO_CHECK;
    if (images_are_published)
        return VERDICT_IMAGE_VERIFIED;
    return build->request.modded ? VERDICT_MODDED : VERDICT_MISMATCH;
}

bool verify_build(Build *build)
{
    const Plan *plan = &build->plan;
    build->checks.count = 0;
    // References are the project's own, as its source patches leave them, and never a step's.
    Verifier verifier = {build,
                         .reader = job_new(&build->workspace, &build->diagnostics, FIRST_STEP)};
    if (!list_made_files(&verifier) || (plan->references && !check_references(&verifier)) ||
        (plan->checksum_file && !check_checksum_file(&verifier, plan->checksum_file)))
        return false;
    vec_each (checksum, &plan->checksums)
        check_digest(&verifier, checksum->name, slice_of(checksum->value));
    check_published(build);
    build->verdict = reach_verdict(build);
    return true;
}
