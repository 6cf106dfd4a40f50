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

static Slice fold_case(Arena *arena, const char *name)
{
    char *folded = slice_string(arena, slice_of(name));
    for (char *c = folded; *c; c++)
        *c = upper_case(*c);
    return slice_of(folded);
}

// The names in a folder of the tree that are the wanted one but for case.
static Strings find_in_tree(Workspace *workspace, const char *folder, const char *wanted)
{
    Arena *arena = workspace->arena;
    TableEntry *listing = table_entry(arena, &workspace->listings, slice_of(folder));
    if (!listing->value) {
        Strings names;
        os_list_folder(arena, workspace_tree_path(workspace, folder), &names);
        listing->value = NEW(arena, Table);
        vec_each (name, &names) {
            TableEntry *entry = table_entry(arena, listing->value, fold_case(arena, *name));
            Strings *spellings = entry->value = entry->value ? entry->value : NEW(arena, Strings);
            vec_push(arena, spellings, *name);
        }
    }
    const Strings *found = table_get(listing->value, fold_case(arena, wanted));
    return found ? strings_from(*found, 0) : (Strings){0};
}

static const char *match_name(Workspace *workspace, const char *folder, const char *wanted,
                              size_t step, const char **problem)
{
    Arena *arena = workspace->arena;
    Strings names = find_in_tree(workspace, folder, wanted);
    const char *path = path_join(arena, folder, wanted);
    vec_each (file, &workspace->versions)
        if ((*file)->step < step && strcasecmp((*file)->path, path) == 0)
            strings_add(arena, &names, path_name((*file)->path));
    if (!names.count || strings_contain(names, wanted))
        return wanted;
    if (names.count == 1)
        return names.items[0];
    *problem = text_format(arena, "It could mean '%s' or '%s'", names.items[0], names.items[1]);
    return NULL;
}

const char *workspace_match_loosely(Workspace *workspace, const char *path, size_t step,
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
        const char *name = match_name(workspace, found, slice_string(arena, part), step, problem);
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
