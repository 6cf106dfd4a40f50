// A unified diff, parsed.
#pragma once

#include "base/diagnostics.h"
#include "patch/git_binary.h"

enum { DIFF_LARGEST = 32 << 20, DIFF_MOST_LINES = 2000000 };

typedef struct {
    Slice text;      // with its line end, if it has one
    unsigned number; // in the patch
    char sign;       // ' ', '-' or '+'
} DiffLine;

typedef struct {
    unsigned number; // of its @@ line
    size_t start;    // how many lines of the old file come before it
    VEC(DiffLine) lines;
} Hunk;

typedef enum { CHANGE_EDIT, CHANGE_CREATE, CHANGE_DELETE, CHANGE_RENAME, CHANGE_COPY } ChangeKind;

typedef struct {
    ChangeKind kind;
    unsigned number; // of its first line
    // As they are written, prefixes and all. Neither is null, nor /dev/null.
    const char *old_name;
    const char *new_name;
    bool is_git;
    VEC(Hunk) hunks;
    GitBinary binary; // in place of hunks, if it has data
} Change;

typedef VEC(Change) Changes;

// Passes over the text around the changes, such as a commit message.
bool diff_parse(Diagnostics *diagnostics, const char *name, Slice patch, Changes *changes);

// What counts when lines are compared: not the line end, nor a byte order mark.
Slice diff_line_body(Slice line);
// Moves a line, with its end, out of `rest`.
Slice diff_take_line(Slice *rest);
