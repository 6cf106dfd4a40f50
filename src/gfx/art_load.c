#include "gfx/art.h"

#include "gfx/packing.h"

#include <string.h>

enum { NES_SCREEN_WIDTH = 256 };

bool art_check_size(Diagnostics *diagnostics, Location at, const Format *format, size_t width,
                    size_t height)
{
    unsigned tile_width = layout_tile_width(format->layers->layout);
    if (format->height && (width != format->width || height != format->height))
        return report_error(diagnostics, at, "%s pictures are %u x %u, and not %zu x %zu",
                            format->name, format->width, format->height, width, height);
    if (width % tile_width != 0 || height % TILE_HEIGHT != 0)
        return report_error(diagnostics, at, "%zu x %zu is not a whole number of %u x %d tiles",
                            width, height, tile_width, TILE_HEIGHT);
    if (!picture_size_is_allowed(width, height))
        return report_error(diagnostics, at,
                            "%zu x %zu is past the limit of %d pixels, and %d a side", width,
                            height, MAX_PIXELS, MAX_PICTURE_SIDE);
    return true;
}

typedef struct {
    Diagnostics *diagnostics;
    const Storage *storage;
    PlaceData data[PART_COUNT]; // each is used up from the front
    Art *art;
} Loader;

static Slice take(Loader *loader, Part part, size_t size)
{
    Slice *rest = &loader->data[part].bytes;
    Slice taken = slice_part(*rest, 0, size);
    *rest = slice_part(*rest, taken.size, rest->size);
    loader->art->sizes[part] += taken.size;
    return taken;
}

static bool take_packed(Loader *loader, Part part, unsigned streams, Slice *bytes)
{
    const PlaceData *data = &loader->data[part];
    Buffer unpacked = buffer_new(loader->diagnostics->arena);
    Reader input = {data->bytes};
    for (unsigned i = 0; i < streams; i++) {
        size_t before = unpacked.size;
        if (!unpack_stream(&unpacked, &input))
            return report_error(loader->diagnostics, data->location,
                                "the packed data stops without its end code; is this the right "
                                "place and format?");
        if (i > 0 && unpacked.size - before != before / i)
            return report_error(loader->diagnostics, data->location,
                                "streams of %zu and %zu bytes should be the same size; is this the "
                                "right place and format?",
                                before / i, unpacked.size - before);
    }
    take(loader, part, data->bytes.size - input.rest.size);
    *bytes = buffer_slice(&unpacked);
    return true;
}

// Unpacked data does not say where it ends.
static size_t unpacked_size(const Loader *loader, size_t layer)
{
    const Storage *storage = loader->storage;
    BitLayout layout = storage->format->layers[layer].layout;
    size_t available = loader->data[layer_part(storage, layer)].bytes.size;
    if (layer == 0 && storage->format->layer_count > 1 && !storage_has(storage, PART_SPRITES))
        available /= 2;

    size_t tiles =
        (size_t)(storage->width / layout_tile_width(layout)) * (storage->height / TILE_HEIGHT);
    if (layer == 0 && storage_has(storage, PART_MAP))
        tiles = PATTERN_TABLE_SIZE - storage->first_name;
    if (layer == 0 && storage->tile_count)
        return storage->tile_count * layout_tile_size(layout);
    return tiles ? MIN(available, tiles * layout_tile_size(layout)) : available;
}

static bool load_patterns(Loader *loader, size_t layer, Tiles *patterns)
{
    const Storage *storage = loader->storage;
    const LayerFormat *format = &storage->format->layers[layer];
    Part part = layer_part(storage, layer);
    Location at = loader->data[part].location;
    Slice bytes = {0};
    if (!storage->packed)
        bytes = take(loader, part, unpacked_size(loader, layer));
    else if (!take_packed(loader, part, format->streams, &bytes))
        return false;

    size_t tile_size = layout_tile_size(format->layout);
    size_t count = bytes.size / tile_size;
    if (count == 0 || bytes.size % tile_size != 0)
        return report_error(loader->diagnostics, at,
                            "%zu byte%s of data is not a whole number of %zu-byte tiles%s",
                            bytes.size, plural(bytes.size), tile_size,
                            storage->packed ? "" : "; give --size or --tiles, or is it --packed?");
    if (layer == 0 && storage->tile_count && count != storage->tile_count)
        return report_error(loader->diagnostics, at, "the data has %zu tile%s, and not %u", count,
                            plural(count), storage->tile_count);
    if (count * TILE_HEIGHT * layout_tile_width(format->layout) > MAX_PIXELS)
        return report_error(loader->diagnostics, at,
                            "%zu tiles are past the limit of %d pixels; give --size", count,
                            MAX_PIXELS);
    *patterns = tiles_decode(loader->diagnostics->arena, format->layout, bytes);
    loader->art->pattern_counts[layer] = count;
    return true;
}

static bool take_exactly(Loader *loader, Part part, size_t size, Slice *bytes)
{
    *bytes = take(loader, part, size);
    return bytes->size == size ||
           report_error(loader->diagnostics, loader->data[part].location,
                        "the picture needs %zu bytes of %s, and this has %zu", size,
                        part == PART_MAP ? "map" : "attributes", bytes->size);
}

static bool place_patterns(Loader *loader, size_t index, Tiles patterns)
{
    const Storage *storage = loader->storage;
    Layer *layer = &loader->art->layers[index];
    if (index == 0 && storage_has(storage, PART_MAP)) {
        Nametable *nametable = &loader->art->nametable;
        *nametable = (Nametable){patterns, storage->first_name, storage->zero_is_blank, {0}};
        return take_exactly(loader, PART_MAP, layer_size(layer), &nametable->map) &&
               nametable_apply(loader->diagnostics, loader->data[PART_MAP].location, nametable,
                               layer);
    }

    // The last row may be ragged, if that is not ruled out by the format.
    size_t missing = storage->format->height ? 0 : layer->columns - 1;
    if (patterns.count > layer_size(layer) || patterns.count + missing < layer_size(layer))
        return report_error(loader->diagnostics, loader->data[layer_part(storage, index)].location,
                            "the data has %zu tile%s, but %u x %u pixels take %zu", patterns.count,
                            plural(patterns.count), layer->columns * layer->tile_width,
                            layer->rows * TILE_HEIGHT, layer_size(layer));
    memcpy(layer->tiles, patterns.items, patterns.count * sizeof(Tile));
    return true;
}

// What the user left out of the size follows from how many tiles there are.
static bool make_layers(Loader *loader, size_t pattern_count)
{
    const Storage *storage = loader->storage;
    const Format *format = storage->format;
    bool mapped = storage_has(storage, PART_MAP);
    size_t tiles = mapped ? loader->data[PART_MAP].bytes.size : pattern_count;
    size_t tile_width = layout_tile_width(format->layers->layout);
    size_t width = storage->width;
    if (!width)
        width = MIN(mapped ? NES_SCREEN_WIDTH : format->width, tiles * tile_width);
    size_t height = storage->height;
    if (!height)
        height = (tiles * tile_width + width - 1) / width * TILE_HEIGHT;

    if (!art_check_size(loader->diagnostics, loader->data->location, format, width, height))
        return false;
    for (size_t i = 0; i < format->layer_count; i++)
        loader->art->layers[i] = layer_new(loader->diagnostics->arena, &format->layers[i],
                                           (unsigned)width, (unsigned)height);
    return true;
}

bool art_load(Files *files, const Storage *storage, Art *art)
{
    *art = (Art){0};
    Loader loader = {.diagnostics = files->diagnostics, .storage = storage, .art = art};
    for (Part part = 0; part < PART_COUNT; part++)
        if (storage_has(storage, part) &&
            !place_read(files, &storage->places[part], &loader.data[part]))
            return false;

    for (size_t i = 0; i < storage->format->layer_count; i++) {
        Tiles patterns = {0};
        if (!load_patterns(&loader, i, &patterns) ||
            (i == 0 && !make_layers(&loader, patterns.count)) ||
            !place_patterns(&loader, i, patterns))
            return false;
    }

    Slice attributes;
    return !storage_has(storage, PART_ATTRIBUTES) ||
           (take_exactly(&loader, PART_ATTRIBUTES, attributes_size(art->layers), &attributes) &&
            attributes_apply(files->diagnostics, loader.data[PART_ATTRIBUTES].location, attributes,
                             storage->palettes->count, art->layers));
}
