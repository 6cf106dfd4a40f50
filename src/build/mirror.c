// A private copy of the project, for commands that may read or write anything. Links would be
// cheaper, but a command would write through them into the project.
#include "build/internal.h"

#include "base/path.h"

#include <errno.h>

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
    const char *root;
    Table by_path;
    VEC(Copy *) copies;
    size_t versions_copied;
    FileInfo left_out[2]; // the output folder and the cache, if they are in the project
    const char *const *environment;
} Mirror;

const char *mirror_find_program(const Build *build, const char *name)
{
    const char *found = os_find_program(build->arena, name);
    return found || !text_equal(name, "python") ? found : os_find_program(build->arena, "python3");
}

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

static int copy_folder(Mirror *mirror, const char *tree, const char *folder, const Ancestor *above)
{
    Arena *arena = mirror->arena;
    Strings names;
    os_list_folder(arena, path_join(arena, tree, folder), &names);
    int error = os_make_folders(arena, path_join(arena, mirror->root, folder));
    for (size_t i = 0; i < names.count && !error; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        const char *original = path_join(arena, tree, path);
        Ancestor here = {os_file_info(original), above};
        if (is_left_out(mirror, names.items[i], here.info) || is_ancestor(above, here.info))
            continue;
        if (here.info.kind == FILE_FOLDER) {
            error = copy_folder(mirror, tree, path, &here);
        } else if (here.info.kind == FILE_REGULAR) {
            error =
                os_copy_file(original, path_join(arena, mirror->root, path), here.info.mode | 0200);
            if (!error)
                remember(mirror, path, MIN(here.info.modified, os_file_clock()))->from_tree = true;
            // The command will say so if it needs a file that we may not read.
            error = error == EACCES || error == EFBIG ? 0 : error;
        }
    }
    return error;
}

// Commands find lave as "lave" and as "beebasm", and python3 as "python" if there is no other.
static int prepare_environment(const Build *build, Mirror *mirror)
{
    Arena *arena = mirror->arena;
    const char *bin = path_join(arena, mirror->work.path, "bin");
    const char *lave = os_real_path(arena, os_own_program());
    const char *python = mirror_find_program(build, "python");
    int error = os_make_folders(arena, bin);
    if (!error && lave)
        error = os_make_link(lave, path_join(arena, bin, "lave"));
    if (!error && lave)
        error = os_make_link(lave, path_join(arena, bin, "beebasm"));
    if (!error && python && !text_equal(path_name(python), "python"))
        error = os_make_link(python, path_join(arena, bin, "python"));

    Strings changes = strings_from(build->plan.settings, 0);
    const char *search = os_variable("PATH");
    const char *git = workspace_tree_path(&build->workspace, ".git");
    vec_push(arena, &changes, text_format(arena, "PATH=%s:%s", bin, search ? search : ""));
    vec_push(arena, &changes, "PWD");
    if (os_file_info(git).kind != FILE_MISSING) {
        vec_push(arena, &changes, text_format(arena, "GIT_DIR=%s", git));
        vec_push(arena, &changes, "GIT_OPTIONAL_LOCKS=0");
    }
    mirror->environment = os_environment_with(arena, changes);
    return error;
}

static int open_mirror(Build *build)
{
    Arena *arena = build->arena;
    Mirror *mirror = build->mirror = NEW(arena, Mirror);
    mirror->arena = arena;
    int error = os_work_folder_open(arena, &mirror->work);
    if (error)
        return error;
    const char *tree = build->workspace.root;
    const char *cache = build->workspace.session->cache.folder;
    mirror->root = text_format(arena, "%s/copy/%s", mirror->work.path, path_name(tree));
    mirror->left_out[0] = os_file_info(build->request.output ? build->request.output : "");
    mirror->left_out[1] = os_file_info(cache ? cache : "");
    Ancestor work = {os_file_info(mirror->work.path), NULL};
    Ancestor top = {os_file_info(tree), &work};
    error = copy_folder(mirror, tree, ".", &top);
    return error ? error : prepare_environment(build, mirror);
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

bool mirror_prepare(Build *build, Job *job, Command *command)
{
    int error = build->mirror ? 0 : open_mirror(build);
    Mirror *mirror = build->mirror;
    const Workspace *workspace = &build->workspace;
    while (!error && mirror->versions_copied < workspace->versions.count) {
        File *file = workspace->versions.items[mirror->versions_copied++];
        Slice contents;
        if (!path_is_inside(file->path) || workspace_find(workspace, file->path, SIZE_MAX) != file)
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
        if (text_equal(*name, "__pycache__") || is_ancestor(above, here.info))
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
    if (!collect_folder(mirror, job, ".", &(Ancestor){os_file_info(mirror->root), NULL}))
        return false;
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
