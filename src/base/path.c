#include "base/path.h"

#include <string.h>
#include <strings.h>

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || text_equal(folder, "."))
        return path;
    size_t size = strlen(folder);
    return text_format(arena, "%s%s%s", folder, size && folder[size - 1] == '/' ? "" : "/", path);
}

const char *path_clean(Arena *arena, const char *path)
{
    bool absolute = path[0] == '/';
    Strings parts = {0};
    Slice rest = slice_of(path);
    for (Slice part; slice_split(&rest, '/', &part);) {
        if (!part.size || slice_equal(part, SLICE(".")))
            continue;
        if (slice_equal(part, SLICE("..")) && parts.count && !text_equal(*vec_last(&parts), ".."))
            parts.count--;
        else
            vec_push(arena, &parts, slice_string(arena, part));
    }
    const char *joined = strings_join(arena, parts, "/");
    if (absolute)
        return text_format(arena, "/%s", joined);
    return parts.count ? joined : ".";
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path)
{
    size_t size = (size_t)(path_name(path) - path);
    return size ? slice_string(arena, (Slice){path, MAX(size - 1, (size_t)1)}) : ".";
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? slice_string(arena, (Slice){name, (size_t)(dot - name)}) : name;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_is_inside(const char *path)
{
    return path[0] != '/' && !text_equal(path, "..") && !text_starts(path, "../");
}
