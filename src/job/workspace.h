// A build's view of its project: the files that its steps have made, in memory, over the tree on
// disc, which is only ever read. Paths are relative to the root.
#pragma once

#include "base/table.h"
#include "cc65/encoder.h"

// What all the builds of one process share.
typedef struct {
    Cache cache;
    Toolchain toolchain;
    Encoder *encoder;
} Session;

Session *session_open(Arena *arena);
void session_close(Session *session);

// One version of a file that a step made.
typedef struct File {
    const char *path;
    size_t step;        // from 1
    Slice contents;     // use file_contents; the size is known from the start
    Encoding *encoding; // while ca65 has yet to supply the contents
    Buffer *growing;    // holds the contents, if a step appended to the file
    uint32_t address;   // of a saved range
    uint32_t padding;   // likewise
    Position position;  // of the SAVE, in the program of the job that has just made it
    bool is_saved_range;
    bool is_disc; // that an assembly has just packed
    bool is_folder;
    bool removed;
    bool abridged; // output from which the listing was left out
    struct File *earlier;
} File;

typedef struct {
    Arena *arena;
    Session *session;
    const char *root;
    Table latest; // path to File
    VEC(File *) versions;
    Table tree;     // what is known of files on disc, so that each is read once
    Table listings; // likewise, the names in a folder, by their upper case
} Workspace;

void workspace_add(Workspace *workspace, File *file);
// The version that a step sees, which may be a removal. Null if it sees the tree.
File *workspace_find(const Workspace *workspace, const char *path, size_t step);
// Whether it is a file that no later step has replaced or removed.
bool workspace_is_final(const Workspace *workspace, const File *file);
const char *workspace_tree_path(const Workspace *workspace, const char *path);
// A clean path, relative to the root if it lies under it.
const char *workspace_clean(const Workspace *workspace, const char *path);
// The file that a missing path would name on Windows: '\' is '/', and case is ignored. Null, with
// `*problem` set, if there are several.
const char *workspace_match_loosely(Workspace *workspace, const char *path, size_t step,
                                    const char **problem);

// Waits for ca65 if need be.
bool file_contents(const Workspace *workspace, File *file, Slice *contents,
                   Diagnostics *diagnostics);
