#include "verify/published.h"

#include "base/embedded.h"

#include <stdlib.h>

PublishedList published_list(Arena *arena, const char *variant)
{
    PublishedList list = {0};
    Slice rest = embedded_published_tsv;
    for (Slice line; slice_split(&rest, '\n', &line);) {
        Published row;
        Slice size;
        Slice crc32;
        if (slice_starts(line, SLICE("#")) || !slice_split(&line, '\t', &row.repository) ||
            !slice_split(&line, '\t', &row.variant) ||
            (variant && !slice_equal(row.variant, slice_of(variant))) ||
            !slice_split(&line, '\t', &row.name) || !slice_split(&line, '\t', &size) ||
            !slice_split(&line, '\t', &crc32))
            continue;
        row.size = strtoul(size.data, NULL, 10);
        row.sha256 = line;
        vec_push(arena, &list, row);
    }
    return list;
}

const Published *published_find(PublishedList list, Slice repository, const char *name)
{
    vec_each (row, &list)
        if (slice_equal(row->name, slice_of(name)) &&
            (!repository.size || slice_equal(row->repository, repository)))
            return row;
    return NULL;
}
