#include "gfx/art.h"

#include "gfx/packing.h"

// `loose` marks pixels that may take whatever ink packs best.
static void add_patterns(Buffer *out, const LayerFormat *format, bool packed, Tiles patterns,
                         Tiles loose)
{
    Slice bytes = tiles_encode(out->arena, format->layout, patterns);
    if (!packed) {
        buffer_add(out, bytes);
        return;
    }
    loose.count = MIN(loose.count, patterns.count);
    Slice loose_bits = tiles_encode(out->arena, format->layout, loose);
    size_t share = bytes.size / format->streams;
    for (size_t at = 0; at < bytes.size; at += share)
        pack_stream(out, slice_part(bytes, at, share), slice_part(loose_bits, at, share));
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

typedef struct {
    Diagnostics *diagnostics;
    const Storage *storage;
    const char *path;
    const Layer *layers;
    const Art *old;
    Buffer parts[PART_COUNT];
} Saver;

static bool add_layer(Saver *saver, size_t index)
{
    const Storage *storage = saver->storage;
    const Layer *layer = &saver->layers[index];
    size_t count = index == 0 ? storage->tile_count : 0;
    // A program has set aside room for the patterns that it had, so their count stays.
    if (saver->old)
        count = saver->old->pattern_counts[index];

    Nametable nametable = {.first_name = storage->first_name};
    Tiles loose = {0};
    if (index == 0 && storage_has(storage, PART_MAP)) {
        if (saver->old)
            nametable = saver->old->nametable;
        if (!(saver->old
                  ? nametable_update(saver->diagnostics, saver->path, layer, &nametable)
                  : nametable_make(saver->diagnostics, saver->path, layer, count, &nametable)))
            return false;
        buffer_add(&saver->parts[PART_MAP], nametable.map);
    } else {
        if (!leading_tiles(saver->diagnostics, saver->path, layer, count, &nametable.patterns))
            return false;
        // Old data may have something under its sprites, which is not ours to discard.
        if (index + 1 < storage->format->layer_count && !saver->old)
            loose = layer_covered(saver->diagnostics->arena, layer, layer + 1);
    }
    add_patterns(&saver->parts[layer_part(storage, index)], &storage->format->layers[index],
                 storage->packed, nametable.patterns, loose);
    return true;
}

bool art_save(Files *files, const Storage *storage, const char *path, const Layer *layers,
              const Art *old)
{
    Arena *arena = files->diagnostics->arena;
    Saver saver = {files->diagnostics, storage, path, layers, old, {{0}}};
    for (Part part = 0; part < PART_COUNT; part++)
        saver.parts[part] = buffer_new(arena);
    for (size_t i = 0; i < storage->format->layer_count; i++)
        if (!add_layer(&saver, i))
            return false;
    if (storage_has(storage, PART_ATTRIBUTES))
        buffer_add(&saver.parts[PART_ATTRIBUTES], attributes_make(arena, layers));

    for (Part part = 0; part < PART_COUNT; part++)
        if (storage_has(storage, part) &&
            !place_write(files, &storage->places[part], old ? old->sizes[part] : 0,
                         buffer_slice(&saver.parts[part])))
            return false;
    return true;
}
