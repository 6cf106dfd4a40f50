#include "gfx/tiles.h"

#include <string.h>

// One description covers both machines. Each line of a tile is one byte in each of its planes, and
// a byte holds `bits` bits of each pixel. Bit 7 is the leftmost pixel's top bit, and the same
// pixel's next bit is a tile's width further down.
static const struct {
    unsigned planes;
    unsigned bits;
} shapes[] = {
    [NES_PATTERNS] = {2, 1}, [NES_PLANES] = {2, 1}, [ONE_BIT] = {1, 1},
    [TWO_BITS] = {1, 2},     [FOUR_BITS] = {1, 4},
};

unsigned layout_inks(BitLayout layout)
{
    return 1U << (shapes[layout].planes * shapes[layout].bits);
}

unsigned layout_tile_width(BitLayout layout)
{
    return WIDEST_TILE / shapes[layout].bits;
}

size_t layout_tile_size(BitLayout layout)
{
    return (size_t)shapes[layout].planes * TILE_HEIGHT;
}

static size_t plane_offset(BitLayout layout, size_t tile_count, size_t tile, size_t plane)
{
    if (layout == NES_PLANES)
        return (plane * tile_count + tile) * TILE_HEIGHT;
    return (tile * shapes[layout].planes + plane) * TILE_HEIGHT;
}

// Where each bit of one plane's bytes belongs.
typedef struct {
    unsigned column[8];
    unsigned ink_bit[8];
} BitMap;

static BitMap map_bits(BitLayout layout, unsigned plane)
{
    BitMap map;
    unsigned width = layout_tile_width(layout);
    for (unsigned bit = 0; bit < 8; bit++) {
        map.column[bit] = width - 1 - bit % width;
        map.ink_bit[bit] = plane + bit / width;
    }
    return map;
}

Tiles tiles_decode(Arena *arena, BitLayout layout, Slice bytes)
{
    size_t count = bytes.size / layout_tile_size(layout);
    Tiles tiles = {NEW_ARRAY(arena, Tile, count), count, count};
    for (unsigned plane = 0; plane < shapes[layout].planes; plane++) {
        BitMap map = map_bits(layout, plane);
        for (size_t i = 0; i < count; i++) {
            const uint8_t *lines = slice_bytes(bytes) + plane_offset(layout, count, i, plane);
            for (unsigned y = 0; y < TILE_HEIGHT; y++)
                for (unsigned bit = 0; bit < 8; bit++)
                    tiles.items[i].inks[y][map.column[bit]] |=
                        (uint8_t)((lines[y] >> bit & 1) << map.ink_bit[bit]);
        }
    }
    return tiles;
}

Slice tiles_encode(Arena *arena, BitLayout layout, Tiles tiles)
{
    size_t size = tiles.count * layout_tile_size(layout);
    uint8_t *bytes = arena_alloc(arena, size);
    for (unsigned plane = 0; plane < shapes[layout].planes; plane++) {
        BitMap map = map_bits(layout, plane);
        for (size_t i = 0; i < tiles.count; i++) {
            uint8_t *lines = bytes + plane_offset(layout, tiles.count, i, plane);
            for (unsigned y = 0; y < TILE_HEIGHT; y++) {
                const uint8_t *inks = tiles.items[i].inks[y];
                unsigned byte = 0;
                for (unsigned bit = 0; bit < 8; bit++)
                    byte |= (inks[map.column[bit]] >> map.ink_bit[bit] & 1U) << bit;
                lines[y] = (uint8_t)byte;
            }
        }
    }
    return (Slice){(const char *)bytes, size};
}

bool tile_is_blank(const Tile *tile)
{
    static const Tile blank;
    return memcmp(tile, &blank, sizeof blank) == 0;
}
