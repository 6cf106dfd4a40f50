#include "program/source.h"

#include <string.h>

SourceFile *sources_add(Sources *sources, const char *name, Slice text)
{
    const SourceFile *last = sources->files.count ? *vec_last(&sources->files) : NULL;
    SourceFile *file = NEW(sources->arena, SourceFile);
    *file = (SourceFile){.name = name, .text = text};
    file->base = last ? last->base + (Position)last->text.size + 1 : 1;
    vec_push(sources->arena, &sources->files, file);
    vec_push(sources->arena, &sources->bases, file->base);
    return file;
}

// In a sorted array whose items each start with a uint32_t, how many start with at most `limit`.
static size_t count_up_to(const void *items, size_t count, size_t item_size, uint32_t limit)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const void *item = (const char *)items + middle * item_size;
        if (*(const uint32_t *)item <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SourceFile *sources_file(const Sources *sources, Position position)
{
    size_t count =
        count_up_to(sources->bases.items, sources->bases.count, sizeof position, position);
    return count ? sources->files.items[count - 1] : NULL;
}

// How many marks start at or before the offset.
static size_t marks_up_to(const SourceFile *file, uint32_t offset)
{
    return count_up_to(file->marks.items, file->marks.count, sizeof(LineMark), offset);
}

void sources_renumber(const Sources *sources, Position position, unsigned line, const char *file)
{
    SourceFile *source = sources_file(sources, position);
    LineMark mark = {position - source->base, line, file};
    size_t index = marks_up_to(source, mark.offset);
    if (index && source->marks.items[index - 1].offset == mark.offset) {
        source->marks.items[index - 1] = mark;
        return;
    }
    vec_push(sources->arena, &source->marks, mark);
    LineMark *place = &source->marks.items[index];
    memmove(place + 1, place, (source->marks.count - 1 - index) * sizeof mark);
    *place = mark;
}

// The index of the line that holds the offset.
static unsigned line_index(Arena *arena, SourceFile *file, uint32_t offset)
{
    if (!file->line_starts.count) {
        const char *end = file->text.data + file->text.size;
        vec_push(arena, &file->line_starts, 0);
        for (const char *c = file->text.data; (c = memchr(c, '\n', (size_t)(end - c)));)
            vec_push(arena, &file->line_starts, (uint32_t)(++c - file->text.data));
    }
    size_t count = file->line_starts.count;
    return (unsigned)count_up_to(file->line_starts.items, count, sizeof(uint32_t), offset) - 1;
}

Location sources_locate(const Sources *sources, Position position)
{
    SourceFile *file = sources_file(sources, position);
    if (!file)
        return NOWHERE;
    uint32_t offset = position - file->base;
    unsigned index = line_index(sources->arena, file, offset);
    uint32_t start = file->line_starts.items[index];
    Location location = {file->name, index + 1, offset - start + 1, SLICE("")};
    Slice rest = slice_part(file->text, start, SIZE_MAX);
    slice_split(&rest, '\n', &location.text);

    size_t marks = marks_up_to(file, offset);
    if (marks) {
        const LineMark *mark = &file->marks.items[marks - 1];
        location.file = mark->file;
        location.line = mark->line + index - line_index(sources->arena, file, mark->offset);
    }
    return location;
}
