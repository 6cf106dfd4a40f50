#include "gfx/nametable.h"

#include "base/table.h"

#include <string.h>

// An attribute byte covers two areas each way, with two bits for each.
enum { ATTRIBUTE_SIDE = 2 * AREA_SIDE };

static const Tile blank_tile;

// Null for a name that has no pattern.
static const Tile *pattern_named(const Nametable *nametable, size_t name)
{
    if (name == 0 && nametable->zero_is_blank)
        return &blank_tile;
    if (name < nametable->first_name)
        return NULL;
    size_t index = name - nametable->first_name;
    return index < nametable->patterns.count ? &nametable->patterns.items[index] : NULL;
}

typedef struct {
    Arena *arena;
    Table names; // from a tile's inks to its entry in `is_free`
    bool is_free[PATTERN_TABLE_SIZE];
    size_t end; // of the names that are in use
} Namer;

static TableEntry *entry_for(Namer *namer, const Tile *tile)
{
    return table_entry(namer->arena, &namer->names, (Slice){(const char *)tile, sizeof *tile});
}

static bool name_tiles(Diagnostics *diagnostics, const char *path, const Layer *layer, Namer *namer,
                       Nametable *nametable)
{
    uint8_t *map = arena_alloc(namer->arena, layer_size(layer));
    size_t next = nametable->first_name;
    size_t limit = MIN(next + nametable->patterns.count, PATTERN_TABLE_SIZE);
    for (size_t i = 0; i < layer_size(layer); i++) {
        TableEntry *entry = entry_for(namer, &layer->tiles[i]);
        if (!entry->value) {
            while (next < limit && !namer->is_free[next])
                next++;
            if (next == limit)
                return report_error(diagnostics, IN_FILE(path),
                                    "the tile at (%u, %u) needs a new pattern, but all %zu are in "
                                    "use",
                                    tile_x(layer, i), tile_y(layer, i),
                                    limit - nametable->first_name);
            nametable->patterns.items[next - nametable->first_name] = layer->tiles[i];
            entry->value = &namer->is_free[next];
            namer->end = ++next;
        }
        map[i] = (uint8_t)((bool *)entry->value - namer->is_free);
    }
    nametable->map = (Slice){(const char *)map, layer_size(layer)};
    return true;
}

bool nametable_make(Diagnostics *diagnostics, const char *path, const Layer *layer, size_t count,
                    Nametable *nametable)
{
    size_t first = nametable->first_name;
    size_t room = count ? count : PATTERN_TABLE_SIZE - first;
    nametable->patterns = (Tiles){NEW_ARRAY(diagnostics->arena, Tile, room), room, room};
    Namer namer = {.arena = diagnostics->arena, .end = first + 1};
    entry_for(&namer, &blank_tile)->value = &namer.is_free[first];
    for (size_t name = first + 1; name < PATTERN_TABLE_SIZE; name++)
        namer.is_free[name] = true;
    if (!name_tiles(diagnostics, path, layer, &namer, nametable))
        return false;
    nametable->patterns.count = count ? count : namer.end - first;
    return true;
}

bool nametable_update(Diagnostics *diagnostics, const char *path, const Layer *layer,
                      Nametable *nametable)
{
    Namer namer = {.arena = diagnostics->arena};
    const uint8_t *old_map = slice_bytes(nametable->map);
    for (size_t i = 0; i < layer_size(layer); i++)
        namer.is_free[old_map[i]] = true;
    for (size_t i = 0; i < layer_size(layer); i++) {
        if (memcmp(pattern_named(nametable, old_map[i]), &layer->tiles[i], sizeof(Tile)) == 0) {
            namer.is_free[old_map[i]] = false;
            entry_for(&namer, &layer->tiles[i])->value = &namer.is_free[old_map[i]];
        }
    }
    // Programs clear the screen with pattern 0, so it stays blank.
    if (namer.is_free[0] && tile_is_blank(pattern_named(nametable, 0))) {
        namer.is_free[0] = false;
        entry_for(&namer, &blank_tile)->value = &namer.is_free[0];
    }
    return name_tiles(diagnostics, path, layer, &namer, nametable);
}

bool nametable_apply(Diagnostics *diagnostics, Location at, const Nametable *nametable,
                     Layer *layer)
{
    size_t first = nametable->first_name;
    for (size_t i = 0; i < layer_size(layer); i++) {
        size_t name = slice_bytes(nametable->map)[i];
        const Tile *pattern = pattern_named(nametable, name);
        if (!pattern)
            return report_error(diagnostics, at,
                                "the tile at (%u, %u) has pattern %zu, but the patterns go from "
                                "%zu to %zu",
                                tile_x(layer, i), tile_y(layer, i), name, first,
                                first + nametable->patterns.count - 1);
        layer->tiles[i] = *pattern;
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
