// A private copy of the project, for commands that may read or write anything. Links would be
// cheaper, but a command would write through them into the project.
#include "build/internal.h"

#include "base/path.h"

#include <errno.h>
#include <string.h>

// What a file in the copy was like when lave last looked.
typedef struct {
    const char *path;
    FileInfo info;
    bool from_tree;
    bool present;
} Copy;

typedef struct Mirror {
    Arena *arena;
    WorkFolder work;
    const char *tree;
    const char *root; // its copy
    size_t levels;    // how far above the root commands may go
    size_t most_levels;
    Table by_path;
    VEC(Copy *) copies;
    size_t versions_copied;
    FileInfo left_out[2]; // the output folder and the cache, if they are in the project
    const char *const *environment;
} Mirror;

// A time in the past shows any later write, and any later read, however coarse the clock.
static Copy *remember(Mirror *mirror, const char *path, int64_t time)
{
    TableEntry *entry = table_entry(mirror->arena, &mirror->by_path, slice_of(path));
    if (!entry->value) {
        entry->value = NEW(mirror->arena, Copy);
        vec_push(mirror->arena, &mirror->copies, entry->value);
    }
    const char *in_copy = path_join(mirror->arena, mirror->root, path);
    os_set_file_time(in_copy, time - 1000000000);
    Copy *copy = entry->value;
    *copy = (Copy){path, os_file_info(in_copy), .present = true};
    return copy;
}

static bool is_left_out(const Mirror *mirror, const char *name, FileInfo info)
{
    return text_equal(name, ".git") || text_equal(name, "lave-out") ||
           os_same_file(info, mirror->left_out[0]) || os_same_file(info, mirror->left_out[1]);
}

typedef struct Ancestor {
    FileInfo info;
    const struct Ancestor *parent;
} Ancestor;

// Links are followed, except those that lead back up.
static bool is_ancestor(const Ancestor *ancestor, FileInfo info)
{
    while (ancestor && !os_same_file(ancestor->info, info))
        ancestor = ancestor->parent;
    return ancestor;
}

static int copy_entry(Mirror *mirror, const char *path, const Ancestor *above)
{
    Arena *arena = mirror->arena;
    const char *original = path_join(arena, mirror->tree, path);
    const char *in_copy = path_join(arena, mirror->root, path);
    Ancestor here = {os_file_info(original), above};
    if (is_left_out(mirror, path_name(path), here.info) || is_ancestor(above, here.info))
        return 0;
    if (here.info.kind == FILE_REGULAR) {
        int error = os_copy_file(original, in_copy, here.info.mode | 0200);
        if (!error && !text_starts(path, ".git/"))
            remember(mirror, path, MIN(here.info.modified, os_file_clock()))->from_tree = true;
        // The command will say so if it needs a file that we may not read.
        return error == EACCES || error == EFBIG ? 0 : error;
    }
    Strings names = {0};
    int error = here.info.kind == FILE_FOLDER ? os_make_folders(arena, in_copy) : 0;
    os_list_folder(arena, original, &names);
    for (size_t i = 0; i < names.count && !error; i++)
        error = copy_entry(mirror, path_join(arena, path, names.items[i]), &here);
    return error;
}

// Copies whatever the text names outside the project, as in "../common/font.bin".
static int copy_neighbours(Mirror *mirror, const char *text, const Ancestor *top)
{
    int error = 0;
    for (const char *c = text; !error && (c = strstr(c, "../"));) {
        Slice word = {c, strcspn(c, " \t\n\"'`;|&<>()$*?")};
        const char *path = path_clean(mirror->arena, slice_string(mirror->arena, word));
        size_t levels = 0;
        while (text_starts(path + 3 * levels, "../"))
            levels++;
        c += word.size;
        if (!levels || levels > mirror->most_levels || text_equal(path_name(path), ".."))
            continue;
        mirror->levels = MAX(mirror->levels, levels);
        error = os_make_folders(mirror->arena, path_join(mirror->arena, mirror->root,
                                                         path_folder(mirror->arena, path)));
        if (!error)
            error = copy_entry(mirror, path, top);
    }
    return error;
}

// Commands can ask git about the project, and whatever they change in it is their own copy.
static int copy_repository(Mirror *mirror, const Ancestor *top)
{
    static const char *const parts[] = {".git/HEAD", ".git/index", ".git/packed-refs", ".git/refs",
                                        ".git/shallow"};
    Arena *arena = mirror->arena;
    const char *objects = path_join(arena, mirror->tree, ".git/objects");
    if (os_file_info(objects).kind != FILE_FOLDER)
        return 0;
    int error = os_make_folders(arena, path_join(arena, mirror->root, ".git/objects/info"));
    for (size_t i = 0; i < COUNT(parts) && !error; i++)
        error = copy_entry(mirror, parts[i], top);
    return error ? error
                 : os_write_file(path_join(arena, mirror->root, ".git/objects/info/alternates"),
                                 slice_of(objects), 0666);
}

static int open_mirror(Build *build)
{
    Arena *arena = build->arena;
    Mirror *mirror = build->mirror = NEW(arena, Mirror);
    mirror->arena = arena;
    mirror->tree = build->workspace.root;
    int error = os_work_folder_open(arena, &mirror->work);
    if (error)
        return error;
    // The copy lies as deep as the project does, so that paths can leave it in the same way.
    mirror->root = text_format(arena, "%s/copy%s", mirror->work.path, mirror->tree);
    for (const char *c = mirror->tree; *c; c++)
        mirror->most_levels += *c == '/';
    const char *cache = build->workspace.session->cache.folder;
    mirror->left_out[0] = os_file_info(build->request.output ? build->request.output : "");
    mirror->left_out[1] = os_file_info(cache ? cache : "");

    Ancestor work = {os_file_info(mirror->work.path), NULL};
    Ancestor top = {os_file_info(mirror->tree), &work};
    const Project *project = &build->tree->project;
    error = os_make_folders(arena, mirror->root);
    if (!error)
        error = copy_entry(mirror, ".", &work);
    if (!error && project->makefile)
        error = copy_neighbours(mirror, slice_string(arena, project->makefile_text), &top);
    vec_each (step, &build->plan.steps)
        error = error ? error : copy_neighbours(mirror, step->line, &top);
    if (!error)
        error = copy_repository(mirror, &top);
    vec_each (copy, &mirror->copies)
        vec_push(arena, &build->copied, (*copy)->path);
    return error ? error
                 : environment_prepare(build, path_join(arena, mirror->work.path, "bin"),
                                       &mirror->environment);
}

static int copy_version(Mirror *mirror, const File *file, Slice contents)
{
    Arena *arena = mirror->arena;
    const char *in_copy = path_join(arena, mirror->root, file->path);
    if (file->removed) {
        Copy *copy = table_get(&mirror->by_path, slice_of(file->path));
        if (copy)
            copy->info.kind = FILE_MISSING;
        os_remove_file(in_copy);
        return 0;
    }
    int error = os_make_folders(arena, file->is_folder ? in_copy : path_folder(arena, in_copy));
    if (error || file->is_folder)
        return error;
    error = os_write_file(in_copy, contents, 0666);
    remember(mirror, file->path, os_file_clock());
    return error;
}

static bool is_mirrored(const Mirror *mirror, const char *path)
{
    for (size_t level = 0; level < mirror->levels && text_starts(path, "../"); level++)
        path += strlen("../");
    return path_is_inside(path);
}

bool mirror_prepare(Build *build, Job *job, Command *command)
{
    int error = build->mirror ? 0 : open_mirror(build);
    Mirror *mirror = build->mirror;
    const Workspace *workspace = &build->workspace;
    while (!error && mirror->versions_copied < workspace->versions.count) {
        File *file = workspace->versions.items[mirror->versions_copied++];
        Slice contents;
        if (!is_mirrored(mirror, file->path) ||
            workspace_find(workspace, file->path, SIZE_MAX) != file)
            continue;
        if (!file_contents(workspace, file, &contents, job->diagnostics))
            return false;
        job->read_abridged |= file->abridged;
        error = copy_version(mirror, file, contents);
    }
    job->uncacheable = true;
    command->folder = mirror->root;
    command->environment = mirror->environment;
    command->group = mirror->work.group;
    return !error ||
           report_error(job->diagnostics, NOWHERE, "cannot copy the project to a work folder: %s",
                        os_error_text(error));
}

static bool collect_file(Mirror *mirror, Job *job, const char *path, FileInfo info)
{
    Copy *copy = table_get(&mirror->by_path, slice_of(path));
    if (copy && os_same_file(copy->info, info) && copy->info.modified == info.modified &&
        copy->info.size == info.size) {
        // Only the warning about leftovers rests on this, and not every file system keeps the time.
        if (copy->from_tree && copy->info.accessed != info.accessed) {
            job_look_at(job, path);
            remember(mirror, path, info.modified)->from_tree = true;
        }
        copy->present = true;
        return true;
    }
    Slice contents;
    int error =
        os_read_file(mirror->arena, path_join(mirror->arena, mirror->root, path), &contents);
    if (error)
        return report_error(job->diagnostics, NOWHERE, "cannot read '%s', which a step made: %s",
                            path, os_error_text(error));
    job_write(job, path, contents);
    remember(mirror, path, os_file_clock());
    return true;
}

static bool collect_folder(Mirror *mirror, Job *job, const char *folder, const Ancestor *above)
{
    Arena *arena = mirror->arena;
    Strings names;
    os_list_folder(arena, path_join(arena, mirror->root, folder), &names);
    vec_each (name, &names) {
        const char *path = path_join(arena, folder, *name);
        Ancestor here = {os_file_info(path_join(arena, mirror->root, path)), above};
        if (text_equal(*name, "__pycache__") || text_equal(*name, ".git") ||
            is_ancestor(above, here.info))
            continue;
        if ((here.info.kind == FILE_FOLDER && !collect_folder(mirror, job, path, &here)) ||
            (here.info.kind == FILE_REGULAR && !collect_file(mirror, job, path, here.info)))
            return false;
    }
    return true;
}

bool mirror_collect(Build *build, Job *job)
{
    Mirror *mirror = build->mirror;
    vec_each (copy, &mirror->copies)
        (*copy)->present = false;
    const char *folder = ".";
    const Ancestor *below = NULL;
    for (size_t level = 0; level <= mirror->levels; level++) {
        Ancestor *here = NEW(mirror->arena, Ancestor);
        *here = (Ancestor){os_file_info(path_join(mirror->arena, mirror->root, folder)), below};
        if (!collect_folder(mirror, job, folder, here))
            return false;
        below = here;
        folder = path_join(mirror->arena, folder, "..");
    }
    vec_each (copy, &mirror->copies) {
        if (!(*copy)->present && (*copy)->info.kind != FILE_MISSING) {
            job_remove(job, (*copy)->path);
            (*copy)->info.kind = FILE_MISSING;
        }
    }
    return true;
}

void mirror_close(Build *build)
{
    if (build->mirror && build->mirror->work.path)
        os_work_folder_close(&build->mirror->work);
    build->mirror = NULL;
}
