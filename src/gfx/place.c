#include "gfx/place.h"

#include "base/options.h"
#include "base/path.h"
#include "gfx/equb.h"

#include <string.h>

static bool has_any_extension(const char *path, const char *const *extensions)
{
    while (*extensions && !path_has_extension(path, *extensions))
        extensions++;
    return *extensions != NULL;
}

static bool is_source(const Place *place)
{
    static const char *const extensions[] = {".asm", ".6502", ".inc", ".s", NULL};
    return place->label || has_any_extension(place->path, extensions);
}

Place place_parse(Arena *arena, const char *text)
{
    const char *mark = text ? strrchr(text, '@') : NULL;
    // As in icon@2x.bin, the mark can be just a part of the name.
    if (!mark || !mark[1] || strpbrk(mark + 2, "./\\"))
        return (Place){.path = text};
    Place place = {slice_string(arena, (Slice){text, (size_t)(mark - text)}), .inside = true};
    if (!options_number(mark + 1, &place.offset))
        place.label = mark + 1 + (mark[1] == '.');
    return place;
}

static WrittenFile *find_written(const Files *files, const char *path)
{
    Arena *arena = files->diagnostics->arena;
    vec_each (file, &files->written)
        if (text_equal(path_clean(arena, file->path), path_clean(arena, path)))
            return file;
    return NULL;
}

bool files_read(Files *files, const char *path, Slice *contents)
{
    const WrittenFile *written = find_written(files, path);
    if (written) {
        *contents = written->contents;
        return true;
    }
    const char *problem = files->reader.read(files->reader.context, path, contents);
    return !problem ||
           report_error(files->diagnostics, NOWHERE, "cannot read '%s': %s", path, problem);
}

void files_write(Files *files, const char *path, Slice contents)
{
    WrittenFile *written = find_written(files, path);
    if (written)
        written->contents = contents;
    else
        vec_push(files->diagnostics->arena, &files->written, (WrittenFile){path, contents});
}

static bool read_block(Files *files, const Place *place, EqubBlock *block)
{
    if (place->inside && !place->label)
        return report_error(files->diagnostics, IN_FILE(place->path),
                            "data in source is found by label, and not by offset");
    Slice source;
    return files_read(files, place->path, &source) &&
           equb_read(files->diagnostics, place->path, source, place->label, block);
}

bool place_read(Files *files, const Place *place, PlaceData *data)
{
    if (is_source(place)) {
        EqubBlock block = {0};
        bool found = read_block(files, place, &block);
        *data = (PlaceData){block.bytes, block.location};
        return found;
    }
    Slice contents;
    if (!files_read(files, place->path, &contents))
        return false;
    *data = (PlaceData){slice_part(contents, place->offset, contents.size), IN_FILE(place->path)};
    return data->bytes.size ||
           report_error(files->diagnostics, data->location,
                        "there is no data at offset %u: the file has %zu byte%s", place->offset,
                        contents.size, plural(contents.size));
}

// Leaving off the @ must not cost the user a source file or a ROM.
static bool write_whole(Files *files, const Place *place, Slice bytes)
{
    static const char *const not_raw[] = {".nes", ".ssd", ".dsd", ".uef", ".png", NULL};
    Location at = IN_FILE(place->path);
    if (find_written(files, place->path))
        return report_error(files->diagnostics, at, "two outputs have this name");
    if (has_any_extension(place->path, not_raw))
        return report_error(files->diagnostics, at,
                            "this would be bare graphics data; choose another name, or write "
                            "into an image as FILE@OFFSET");
    if (is_source(place)) {
        Slice old;
        if (!files->reader.read(files->reader.context, place->path, &old) && old.size &&
            !equb_wrote(old))
            return report_error(files->diagnostics, at,
                                "this would replace source that lave gfx did not write; write "
                                "into it as FILE@LABEL");
        bytes = equb_write(files->diagnostics->arena, bytes);
    }
    files_write(files, place->path, bytes);
    return true;
}

static Slice splice(Arena *arena, Slice whole, size_t offset, size_t removed, Slice added)
{
    Buffer out = buffer_new(arena);
    buffer_add(&out, slice_part(whole, 0, offset));
    buffer_add(&out, added);
    buffer_add(&out, slice_part(whole, offset + removed, whole.size));
    return buffer_slice(&out);
}

bool place_write(Files *files, const Place *place, size_t old_size, Slice bytes)
{
    Arena *arena = files->diagnostics->arena;
    if (!place->inside)
        return write_whole(files, place, bytes);
    if (is_source(place)) {
        EqubBlock block = {0};
        if (!read_block(files, place, &block))
            return false;
        Slice all = splice(arena, block.bytes, 0, old_size, bytes);
        files_write(files, place->path, equb_replace(arena, &block, all));
        return true;
    }

    // Nothing in a binary can move.
    if (bytes.size > old_size)
        return report_error(files->diagnostics, IN_FILE(place->path),
                            "the new data is %zu bytes, and the old data at offset %u leaves room "
                            "for %zu; simplify the picture, or put it in the source",
                            bytes.size, place->offset, old_size);
    Slice contents;
    if (!files_read(files, place->path, &contents))
        return false;
    files_write(files, place->path, splice(arena, contents, place->offset, bytes.size, bytes));
    return true;
}
