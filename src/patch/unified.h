// Applies source patches, as `git diff` and `diff -u` write them, to files in memory.
#pragma once

#include "base/diagnostics.h"
#include "base/files.h"

typedef struct {
    const char *path; // clean, and inside the tree
    Slice contents;   // a zero byte follows
    bool removed;
} PatchedFile;

// Each path comes once.
typedef VEC(PatchedFile) PatchedFiles;

// Reads a file from `changed` if it is there, else from `tree`, and leaves the results in
// `changed`. So patches stack if they share it. After a failure it holds a part of the patch.
//
// A hunk may have moved, but all its lines must match, apart from their line ends.
bool unified_apply(Diagnostics *diagnostics, const char *patch_name, Slice patch, FileReader tree,
                   PatchedFiles *changed);
