#include "gfx/nametable.h"

#include "base/table.h"

// An attribute byte covers two areas each way, with two bits for each.
enum { ATTRIBUTE_SIDE = 2 * AREA_SIDE };

static TableEntry *entry_for(Arena *arena, Table *seen, const Tile *tile)
{
    return table_entry(arena, seen, (Slice){(const char *)tile, sizeof *tile});
}

bool nametable_make(Diagnostics *diagnostics, const char *path, const Layer *layer, size_t count,
                    Nametable *nametable)
{
    Arena *arena = diagnostics->arena;
    size_t room = PATTERN_TABLE_SIZE - nametable->first_name;
    room = count ? MIN(count, room) : room;
    Tile *patterns = NEW_ARRAY(arena, Tile, MAX(count, room));
    uint8_t *map = arena_alloc(arena, layer_size(layer));
    Table seen = {0};
    entry_for(arena, &seen, patterns)->value = patterns;

    for (size_t i = 0; i < layer_size(layer); i++) {
        TableEntry *entry = entry_for(arena, &seen, &layer->tiles[i]);
        if (seen.count > room)
            return report_error(diagnostics, IN_FILE(path),
                                "the tile at (%u, %u) needs a new pattern, but there is room "
                                "for only %zu",
                                tile_x(layer, i), tile_y(layer, i), room);
        if (!entry->value) {
            patterns[seen.count - 1] = layer->tiles[i];
            entry->value = &patterns[seen.count - 1];
        }
        map[i] = (uint8_t)(nametable->first_name + (size_t)((Tile *)entry->value - patterns));
    }
    nametable->patterns = (Tiles){.items = patterns, .count = MAX(count, seen.count)};
    nametable->map = (Slice){(const char *)map, layer_size(layer)};
    return true;
}

bool nametable_apply(Diagnostics *diagnostics, Location at, const Nametable *nametable,
                     Layer *layer)
{
    size_t first = nametable->first_name;
    for (size_t i = 0; i < layer_size(layer); i++) {
        size_t name = slice_bytes(nametable->map)[i];
        if (name < first || name - first >= nametable->patterns.count)
            return report_error(diagnostics, at,
                                "the tile at (%u, %u) has pattern %zu, but the patterns go from "
                                "%zu to %zu",
                                tile_x(layer, i), tile_y(layer, i), name, first,
                                first + nametable->patterns.count - 1);
        layer->tiles[i] = nametable->patterns.items[name - first];
    }
    return true;
}

static size_t attributes_along(unsigned tiles)
{
    return (tiles + ATTRIBUTE_SIDE - 1) / ATTRIBUTE_SIDE;
}

size_t attributes_size(const Layer *layer)
{
    return attributes_along(layer->columns) * attributes_along(layer->rows);
}

typedef struct {
    size_t byte;
    unsigned shift;
} Field;

static Field attribute_field(const Layer *layer, size_t tile)
{
    size_t column = tile % layer->columns;
    size_t row = tile / layer->columns;
    return (Field){row / ATTRIBUTE_SIDE * attributes_along(layer->columns) +
                       column / ATTRIBUTE_SIDE,
                   (unsigned)(row / AREA_SIDE % 2 * 4 + column / AREA_SIDE % 2 * 2)};
}

Slice attributes_make(Arena *arena, const Layer *layer)
{
    uint8_t *attributes = arena_alloc(arena, attributes_size(layer));
    for (size_t i = 0; i < layer_size(layer); i++) {
        Field field = attribute_field(layer, i);
        attributes[field.byte] |= (uint8_t)(layer->palettes[i] << field.shift);
    }
    return (Slice){(const char *)attributes, attributes_size(layer)};
}

bool attributes_apply(Diagnostics *diagnostics, Location at, Slice attributes,
                      unsigned palette_count, Layer *layer)
{
    for (size_t i = 0; i < layer_size(layer); i++) {
        Field field = attribute_field(layer, i);
        layer->palettes[i] = slice_bytes(attributes)[field.byte] >> field.shift & 3;
        if (layer->palettes[i] >= palette_count)
            return report_error(diagnostics, at,
                                "the area at (%u, %u) has palette %u, which --palette does not "
                                "give",
                                tile_x(layer, i), tile_y(layer, i), layer->palettes[i]);
    }
    return true;
}
