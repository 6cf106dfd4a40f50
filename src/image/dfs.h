// One side of an Acorn DFS disc. Functions that return a string give null, or what is wrong.
#pragma once

#include "base/buffer.h"

enum {
    DFS_SECTOR = 256,
    DFS_TRACK_SECTORS = 10,
    DFS_SECTORS = 800,
    DFS_MOST_FILES = 31,
    DFS_LONGEST_NAME = 7,
    DFS_LONGEST_TITLE = 12,
};

typedef struct {
    char directory;
    char name[DFS_LONGEST_NAME + 1];
    bool locked;
    uint32_t load; // 18 bits
    uint32_t exec;
    unsigned sector;
    Slice contents;
} DfsFile;

typedef struct {
    char title[DFS_LONGEST_TITLE + 1];
    unsigned cycle;
    unsigned boot_option;
    unsigned sectors;
    size_t count;
    DfsFile files[DFS_MOST_FILES]; // in catalogue order: the last on the disc comes first
} DfsCatalogue;

// The files' contents point into the image.
const char *dfs_read(Arena *arena, Slice image, DfsCatalogue *catalogue);
// Splits "D.NAME" into the file's directory and name. Without a prefix, the directory is '$'.
const char *dfs_parse_name(Arena *arena, const char *name, DfsFile *file);
// Ignores case, as DFS does.
const DfsFile *dfs_find(const DfsCatalogue *catalogue, const DfsFile *named);

// Images are built as BeebAsm builds them: each file follows the one before, and the image ends
// with the last.
void dfs_format(Buffer *image, const char *title, unsigned boot_option, unsigned cycle);
const char *dfs_start_from(Buffer *image, Slice template);
const char *dfs_append(Buffer *image, const DfsFile *file);

// Changes the capacity that the catalogue declares.
void dfs_set_sectors(Buffer *image, unsigned sectors);

// Edits, which leave every other file on its sectors. A file goes at its own `sector` if that is
// free, else after the last file, else in a gap.
const char *dfs_insert(Buffer *image, const DfsFile *file);
// `file` is an entry of `catalogue`, which is the image's.
void dfs_remove(Buffer *image, const DfsCatalogue *catalogue, const DfsFile *file);
