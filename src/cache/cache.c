#include "cache/cache.h"

#include "base/buffer.h"
#include "base/options.h"
#include "base/os.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT_MIB = 256, DISC_BLOCK = 4096, TRIMS_PER_FILL = 16, NAME_LENGTH = 32 };

Cache cache_open(Arena *arena)
{
    const char *folder = os_variable("LAVE_CACHE");
    const char *xdg = os_variable("XDG_CACHE_HOME");
    const char *home = os_variable("HOME");
    if (!folder && xdg && xdg[0] == '/')
        folder = path_join(arena, xdg, "lave");
    if (!folder && home)
        folder = path_join(arena, home, ".cache/lave");
    const char *limit = os_variable("LAVE_CACHE_MIB");
    uint32_t mebibytes = 0;
    if (!limit || !options_number(limit, &mebibytes))
        mebibytes = DEFAULT_LIMIT_MIB;
    return (Cache){mebibytes ? folder : NULL, (uint64_t)mebibytes << 20};
}

static const char *entry_path(Arena *arena, const Cache *cache, Hash key)
{
    return text_format(arena, "%s/%016" PRIx64 "%016" PRIx64, cache->folder, key.high, key.low);
}

// An entry is this seal, then the contents.
static Hash seal(Hash key, Slice contents)
{
    return hash_add(key, contents);
}

bool cache_get(Arena *arena, const Cache *cache, Hash key, Slice *contents)
{
    Slice entry;
    if (!cache->folder || os_read_file(arena, entry_path(arena, cache, key), &entry) != 0)
        return false;
    *contents = slice_part(entry, sizeof(Hash), SIZE_MAX);
    Hash expected = seal(key, *contents);
    return slice_starts(entry, hash_slice(&expected));
}

typedef struct {
    const char *path;
    FileInfo info;
} Entry;

static int newest_first(const void *left, const void *right)
{
    int64_t a = ((const Entry *)left)->info.modified;
    int64_t b = ((const Entry *)right)->info.modified;
    return (a < b) - (a > b);
}

// Removes the oldest entries, leaving room to grow until the next trim. The folder may be one that
// the user keeps other things in.
static void trim(Arena *arena, const Cache *cache)
{
    Strings names;
    VEC(Entry) entries = {0};
    os_list_folder(arena, cache->folder, &names);
    vec_each (name, &names) {
        const char *path = path_join(arena, cache->folder, *name);
        if (os_is_abandoned_file(*name))
            os_remove_file(path);
        else if (strspn(*name, "0123456789abcdef") == NAME_LENGTH && !(*name)[NAME_LENGTH])
            vec_push(arena, &entries, (Entry){path, os_file_info(path)});
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    uint64_t kept = 0;
    vec_each (entry, &entries) {
        kept += entry->info.size + DISC_BLOCK;
        if (kept > cache->limit / 2)
            os_remove_file(entry->path);
    }
}

void cache_put(Arena *arena, const Cache *cache, Hash key, Slice contents)
{
    if (!cache->folder || contents.size > cache->limit / 4)
        return;
    Hash sealed = seal(key, contents);
    Buffer entry = buffer_new(arena);
    buffer_reserve(&entry, sizeof sealed + contents.size);
    buffer_add(&entry, hash_slice(&sealed));
    buffer_add(&entry, contents);
    const char *path = entry_path(arena, cache, key);
    if (os_replace_file(arena, path, buffer_slice(&entry)) != 0 &&
        os_make_folders(arena, cache->folder) == 0)
        os_replace_file(arena, path, buffer_slice(&entry));
    // Trimming by chance, in proportion to what is stored, needs no shared counter.
    if (sealed.low % (cache->limit / TRIMS_PER_FILL) < entry.size + DISC_BLOCK)
        trim(arena, cache);
}
