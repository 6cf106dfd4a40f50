// Carries a source's comments over to its export.
#pragma once

#include "program/program.h"

typedef struct {
    const Program *program;
    Buffer *out;
    VEC(struct Progress {
        const SourceFile *file;
        const char *next;
    })
    progress;
} Comments;

// Writes the lines of comments that lead up to a statement. Gives the statement's own line, unless
// an earlier statement has had it.
Slice comments_advance(Comments *comments, Position statement);
// The comment that ends a line, without its mark.
Slice comment_of(Slice line);
// Ends the line that starts at `line_start`, with the comment if there is one.
void comment_end_line(Buffer *out, size_t line_start, Slice comment);
