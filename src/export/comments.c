#include "export/comments.h"

#include <string.h>

enum { COMMENT_COLUMN = 32 };

Slice comment_of(Slice line)
{
    size_t code = slice_span_unquoted(line, ";\\");
    return code < line.size ? slice_part(line, code + 1, SIZE_MAX) : (Slice){0};
}

void comment_end_line(Buffer *out, size_t line_start, Slice comment)
{
    if (comment.data) {
        size_t column = out->size - line_start;
        size_t padding = !column ? 0 : column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 1;
        memset(buffer_extend(out, padding), ' ', padding);
        buffer_byte(out, ';');
        // ca65 takes some control bytes, and &FF, for the end of the line or of the file.
        for (const uint8_t *c = slice_bytes(comment); c < slice_bytes(comment) + comment.size; c++)
            buffer_byte(out, *c < ' ' || *c == UINT8_MAX ? ' ' : *c);
    }
    buffer_byte(out, '\n');
}

static bool is_code(Slice line)
{
    line = slice_trim(line);
    return line.size && line.data[0] != ';' && line.data[0] != '\\';
}

static void write_lines(Buffer *out, Slice lines)
{
    for (Slice line; slice_split(&lines, '\n', &line);) {
        size_t line_start = out->size;
        Slice comment = comment_of(line);
        if (comment.data && comment.data - line.data > COMMENT_COLUMN / 2)
            buffer_byte(out, ' ');
        if (comment.data || (out->size > 1 && out->data[out->size - 2] != '\n'))
            comment_end_line(out, line_start, comment);
    }
}

// Code in between did not run, or left nothing to export, and its comments go with it.
static void write_gap(Buffer *out, Slice gap)
{
    const char *start = gap.data;
    bool after_code = false;
    Slice rest = gap;
    for (Slice line; slice_split(&rest, '\n', &line);) {
        bool continues = after_code && start == line.data && line.size &&
                         (line.data[0] == ' ' || line.data[0] == '\t');
        if (!is_code(line) && !continues)
            continue;
        if (!after_code)
            write_lines(out, (Slice){start, (size_t)(line.data - start)});
        after_code = true;
        start = line.data + line.size + 1;
    }
    write_lines(out, slice_part(gap, (size_t)(start - gap.data), SIZE_MAX));
}

Slice comments_advance(Comments *comments, Position statement)
{
    const SourceFile *file = sources_file(&comments->program->sources, statement);
    struct Progress *progress = NULL;
    for (size_t i = comments->progress.count; i-- && !progress;)
        progress = comments->progress.items[i].file == file ? &comments->progress.items[i] : NULL;
    if (!progress) {
        vec_push(comments->out->arena, &comments->progress,
                 (struct Progress){file, file->text.data});
        progress = vec_last(&comments->progress);
    }
    Slice line = program_locate(comments->program, statement).text;
    if (line.data < progress->next)
        return (Slice){0};
    write_gap(comments->out, (Slice){progress->next, (size_t)(line.data - progress->next)});
    progress->next = line.data + line.size + 1;
    return line;
}
