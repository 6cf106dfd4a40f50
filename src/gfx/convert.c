#include "gfx/convert.h"

#include "gfx/split.h"

bool convert_to_png(Files *files, const Storage *storage, const char *png_path)
{
    Arena *arena = files->diagnostics->arena;
    Art art;
    if (!art_load(files, storage, &art))
        return false;
    Picture picture =
        layers_paint(arena, art.layers, storage->palettes, storage->format->layer_count);
    Slice png = picture_write_png(arena, &picture);
    if (png.size == 0)
        return report_error(files->diagnostics, IN_FILE(png_path), "libpng could not encode this");
    files_write(files, png_path, png);
    return true;
}

static bool read_picture(Files *files, const Storage *storage, const char *path, Picture *picture)
{
    Diagnostics *diagnostics = files->diagnostics;
    const Format *format = storage->format;
    Slice png;
    return files_read(files, path, &png) && picture_read_png(diagnostics, path, png, picture) &&
           art_check_size(diagnostics, IN_FILE(path), format, picture->width, picture->height) &&
           palettes_match(diagnostics, storage->palettes, format->layer_count, picture);
}

bool convert_from_png(Files *files, Storage storage, const char *png_path)
{
    const Format *format = storage.format;
    Picture picture;
    if (!read_picture(files, &storage, png_path, &picture))
        return false;
    storage.width = picture.width;
    storage.height = picture.height;

    Art old;
    bool replacing = storage.places->inside;
    if (replacing && !art_load(files, &storage, &old))
        return false;

    Layer layers[MAX_LAYERS];
    for (size_t i = 0; i < format->layer_count; i++)
        layers[i] =
            layer_new(files->diagnostics->arena, &format->layers[i], picture.width, picture.height);
    Split split = {.picture = &picture,
                   .palettes = storage.palettes,
                   .count = format->layer_count,
                   .area_side = storage_has(&storage, PART_ATTRIBUTES) ? AREA_SIDE : 1,
                   .old = replacing ? old.layers : NULL};
    if (!layers_split(files->diagnostics, &split, layers))
        return false;

    bool unchanged = replacing;
    for (size_t i = 0; unchanged && i < format->layer_count; i++)
        unchanged = layer_equal(&layers[i], &old.layers[i]);
    return unchanged || art_save(files, &storage, png_path, layers, replacing ? &old : NULL);
}
