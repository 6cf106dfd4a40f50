#include "gfx/art.h"

#include "gfx/nametable.h"
#include "gfx/packing.h"

static void add_patterns(Buffer *out, const LayerFormat *format, bool packed, Tiles patterns)
{
    Slice bytes = tiles_encode(out->arena, format->layout, patterns);
    if (!packed) {
        buffer_add(out, bytes);
        return;
    }
    size_t share = bytes.size / format->streams;
    for (size_t at = 0; at < bytes.size; at += share)
        pack_stream(out, slice_part(bytes, at, share));
}

// The layer's first `count` tiles, or all of them for 0. Nothing that is drawn may be left out.
static bool leading_tiles(Diagnostics *diagnostics, const char *path, const Layer *layer,
                          size_t count, Tiles *tiles)
{
    count = count ? count : layer_size(layer);
    if (count > layer_size(layer))
        return report_error(diagnostics, IN_FILE(path), "the picture has %zu tile%s, and not %zu",
                            layer_size(layer), plural(layer_size(layer)), count);
    for (size_t i = count; i < layer_size(layer); i++)
        if (!tile_is_blank(&layer->tiles[i]))
            return report_error(diagnostics, IN_FILE(path),
                                "the tile at (%u, %u) is not blank, but the data stops after %zu "
                                "tile%s",
                                tile_x(layer, i), tile_y(layer, i), count, plural(count));
    *tiles = (Tiles){layer->tiles, count, count};
    return true;
}

bool art_save(Files *files, const Storage *storage, const char *path, const Layer *layers,
              const Art *old)
{
    Diagnostics *diagnostics = files->diagnostics;
    Buffer parts[PART_COUNT];
    for (Part part = 0; part < PART_COUNT; part++)
        parts[part] = buffer_new(diagnostics->arena);

    for (size_t i = 0; i < storage->format->layer_count; i++) {
        // A program has set aside room for the patterns that it had, so the count stays.
        size_t count = old ? old->pattern_counts[i] : i == 0 ? storage->tile_count : 0;
        Nametable nametable = {.first_name = storage->first_name};
        bool made = i == 0 && storage_has(storage, PART_MAP)
                        ? nametable_make(diagnostics, path, layers, count, &nametable)
                        : leading_tiles(diagnostics, path, &layers[i], count, &nametable.patterns);
        if (!made)
            return false;
        buffer_add(&parts[PART_MAP], nametable.map);
        add_patterns(&parts[layer_part(storage, i)], &storage->format->layers[i], storage->packed,
                     nametable.patterns);
    }
    buffer_add(&parts[PART_ATTRIBUTES], attributes_make(diagnostics->arena, layers));

    for (Part part = 0; part < PART_COUNT; part++)
        if (storage_has(storage, part) &&
            !place_write(files, &storage->places[part], old ? old->sizes[part] : 0,
                         buffer_slice(&parts[part])))
            return false;
    return true;
}
