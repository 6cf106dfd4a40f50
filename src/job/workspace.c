#include "job/workspace.h"

#include "base/os.h"
#include "base/path.h"

#include <string.h>
#include <strings.h>

Session *session_open(Arena *arena)
{
    Session *session = NEW(arena, Session);
    session->cache = cache_open(arena);
    session->toolchain = toolchain_find(arena);
    session->encoder = encoder_new(&session->toolchain, &session->cache);
    return session;
}

void session_close(Session *session)
{
    encoder_free(session->encoder);
}

void workspace_add(Workspace *workspace, File *file)
{
    TableEntry *entry = table_entry(workspace->arena, &workspace->latest, slice_of(file->path));
    file->earlier = entry->value;
    entry->value = file;
    vec_push(workspace->arena, &workspace->versions, file);
}

File *workspace_find(const Workspace *workspace, const char *path, size_t step)
{
    File *file = table_get(&workspace->latest, slice_of(path));
    while (file && file->step >= step)
        file = file->earlier;
    return file;
}

bool workspace_is_final(const Workspace *workspace, const File *file)
{
    return !file->removed && !file->is_folder &&
           workspace_find(workspace, file->path, SIZE_MAX) == file;
}

const char *workspace_tree_path(const Workspace *workspace, const char *path)
{
    return path_join(workspace->arena, workspace->root, path);
}

const char *workspace_clean(const Workspace *workspace, const char *path)
{
    path = path_clean(workspace->arena, path);
    size_t size = strlen(workspace->root);
    bool under_root = path[0] == '/' && text_starts(path, workspace->root) && path[size] == '/';
    return under_root ? path + size + 1 : path;
}

// The names in a folder, in the tree or made so far.
static Strings list_folder(const Workspace *workspace, const char *folder, size_t step)
{
    Arena *arena = workspace->arena;
    Strings names;
    os_list_folder(arena, workspace_tree_path(workspace, folder), &names);
    vec_each (file, &workspace->versions)
        if ((*file)->step < step && text_equal(path_folder(arena, (*file)->path), folder))
            strings_add(arena, &names, path_name((*file)->path));
    return names;
}

static const char *match_name(Arena *arena, Strings names, const char *wanted, const char **problem)
{
    if (text_equal(wanted, "..") || strings_contain(names, wanted))
        return wanted;
    const char *match = NULL;
    vec_each (name, &names) {
        if (strcasecmp(*name, wanted) != 0)
            continue;
        if (match) {
            *problem = text_format(arena, "It could mean '%s' or '%s'", match, *name);
            return NULL;
        }
        match = *name;
    }
    return match;
}

const char *workspace_match_loosely(const Workspace *workspace, const char *path, size_t step,
                                    const char **problem)
{
    Arena *arena = workspace->arena;
    char *slashed = slice_string(arena, slice_of(path));
    for (char *c = slashed; (c = strchr(c, '\\'));)
        *c = '/';
    Slice rest = slice_of(workspace_clean(workspace, slashed));
    const char *found = rest.data[0] == '/' ? "/" : ".";
    for (Slice part; slice_split(&rest, '/', &part);) {
        if (!part.size)
            continue;
        const char *name = match_name(arena, list_folder(workspace, found, step),
                                      slice_string(arena, part), problem);
        if (!name)
            return NULL;
        found = path_join(arena, found, name);
    }
    return found;
}

bool file_contents(const Workspace *workspace, File *file, Slice *contents,
                   Diagnostics *diagnostics)
{
    if (file->encoding &&
        !encoder_wait(workspace->session->encoder, file->encoding, &file->contents, diagnostics))
        return false;
    file->encoding = NULL;
    *contents = file->contents;
    return true;
}
