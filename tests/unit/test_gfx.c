#include "support.h"

#include "gfx/equb.h"
#include "gfx/nametable.h"
#include "gfx/packing.h"
#include "gfx/split.h"

enum { ROUNDS = 100 };

static Slice pack(Slice data, Slice loose)
{
    Buffer out = buffer_new(arena);
    pack_stream(&out, data, loose);
    return buffer_slice(&out);
}

static Slice unpack(Slice stream)
{
    Buffer out = buffer_new(arena);
    Reader input = {stream};
    ck_assert(unpack_stream(&out, &input));
    ck_assert_uint_eq(input.rest.size, 0);
    return buffer_slice(&out);
}

// A valid stream, with every kind of code and no thought for its size.
static Slice random_stream(void)
{
    Buffer stream = buffer_new(arena);
    for (uint32_t codes = random_below(60); codes > 0; codes--) {
        unsigned code = random_below(4) ? random_below(0x3F) : 0x40 + random_below(0xC0);
        buffer_byte(&stream, code);
        if (code > 0x20 && code < 0x30)
            buffer_byte(&stream, random_below(0x48));
        for (unsigned count = code > 0x30 && code < 0x3F ? code - 0x30 : 0; count > 0; count--)
            buffer_byte(&stream, random_below(0x48));
    }
    buffer_byte(&stream, 0x3F);
    return buffer_slice(&stream);
}

START_TEST(each_code_unpacks_as_documented)
{
    assert_slices_equal(unpack(SLICE("\x00\x10\x20\x30\x40\x02\x12\x23\x3F\x32\x01\x3F\x3F")),
                        SLICE("\x00\x10\x20\x30\x40\x00\x00\xFF\xFF\x3F\x3F\x3F\x01\x3F"));
}

START_TEST(packing_is_reversible_and_never_beaten)
{
    random_start((uint64_t)_i);
    Slice rival = random_stream();
    Slice data = unpack(rival);
    Slice packed = pack(data, SLICE(""));
    assert_slices_equal(unpack(packed), data);
    ck_assert_uint_le(packed.size, rival.size);
}

// The rival's data is one way to fill in the loose bits.
START_TEST(loose_bits_are_chosen_at_their_best)
{
    random_start((uint64_t)_i);
    Slice rival = random_stream();
    Slice filled = unpack(rival);
    Slice loose = random_bytes(filled.size);
    char *scrambled = arena_copy(arena, filled.data, filled.size);
    for (size_t i = 0; i < filled.size; i++)
        scrambled[i] = (char)(scrambled[i] ^ (loose.data[i] & (int)random_below(256)));

    Slice packed = pack((Slice){scrambled, filled.size}, loose);
    Slice result = unpack(packed);
    ck_assert_uint_le(packed.size, rival.size);
    ck_assert_uint_eq(result.size, filled.size);
    for (size_t i = 0; i < filled.size; i++)
        ck_assert_int_eq((result.data[i] ^ filled.data[i]) & ~loose.data[i], 0);
}

START_TEST(a_stream_that_is_cut_short_is_refused)
{
    random_start((uint64_t)_i);
    Slice stream = random_stream();
    Buffer out = buffer_new(arena);
    Reader input = {slice_part(stream, 0, random_below((uint32_t)stream.size))};
    ck_assert(!unpack_stream(&out, &input));
}

START_TEST(bits_lie_where_the_hardware_has_them)
{
    static const struct {
        BitLayout layout;
        char bytes[32];
        uint8_t top_row[WIDEST_TILE];
    } cases[] = {
        {NES_PATTERNS, {0x50, [8] = 0x31}, {0, 1, 2, 3, 0, 0, 0, 2}},
        {NES_PLANES, {0x50, [16] = 0x31}, {0, 1, 2, 3, 0, 0, 0, 2}},
        {ONE_BIT, {0x43}, {0, 1, 0, 0, 0, 0, 1, 1}},
        {TWO_BITS, {0x35}, {0, 1, 2, 3}},
        {FOUR_BITS, {0x46}, {1, 10}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Tiles tiles = tiles_decode(arena, cases[i].layout, (Slice){cases[i].bytes, 32});
        ck_assert_mem_eq(tiles.items->inks[0], cases[i].top_row, WIDEST_TILE);
    }
}

START_TEST(tiles_encode_to_the_bytes_that_they_came_from)
{
    random_start((uint64_t)_i);
    BitLayout layout = (BitLayout)random_below(FOUR_BITS + 1);
    Slice bytes = random_bytes(random_below(20) * layout_tile_size(layout));
    assert_slices_equal(tiles_encode(arena, layout, tiles_decode(arena, layout, bytes)), bytes);
}

// Few different tiles, so that some repeat.
static Layer random_layer(const LayerFormat *format, unsigned width, unsigned height,
                          unsigned palette_count)
{
    Layer layer = layer_new(arena, format, width, height);
    Tiles stock =
        tiles_decode(arena, format->layout, random_bytes(9 * layout_tile_size(format->layout)));
    for (size_t i = 0; i < layer_size(&layer); i++)
        layer.tiles[i] = stock.items[random_below(9)];
    Slice attributes = random_bytes(attributes_size(&layer));
    if (palette_count == MAX_PALETTES)
        ck_assert(attributes_apply(&diagnostics, NOWHERE, attributes, MAX_PALETTES, &layer));
    return layer;
}

static void assert_same_look(const Picture *a, const Picture *b)
{
    ck_assert(a->width == b->width && a->height == b->height);
    size_t differences = 0;
    for (size_t i = 0; i < (size_t)a->width * a->height; i++)
        differences += a->colours[a->pixels[i]] != b->colours[b->pixels[i]];
    ck_assert_uint_eq(differences, 0);
}

START_TEST(what_is_painted_splits_back_to_the_same_look)
{
    static const char *const names[] = {"nes",   "nes-sprites", "nes-layers",      "elite-system",
                                        "mode0", "mode2",       "elite-commander", "mode5"};
    random_start((uint64_t)_i);
    const Format *format = format_find(&diagnostics, names[(size_t)_i % COUNT(names)]);
    size_t count = format->layer_count;
    unsigned width = format->height ? format->width : 8 + 8 * random_below(8);
    unsigned height = format->height ? format->height : 8 + 8 * random_below(8);
    Palettes palettes[MAX_LAYERS];
    Layer drawn[MAX_LAYERS];
    Layer split[MAX_LAYERS];
    for (size_t i = 0; i < count; i++) {
        const LayerFormat *layer = &format->layers[i];
        palettes[i] = (Palettes){.size = layout_inks(layer->layout)};
        bool four = i == 0 && format_has_nes_background(format);
        // So few colours often repeat, within a palette and between layers.
        for (unsigned entry = 0; entry < PALETTE_ENTRIES; entry++)
            palettes[i].entries[entry] = entry % palettes[i].size ? random_below(12) : 0;
        palettes[i].count = four ? MAX_PALETTES : 1;
        drawn[i] = random_layer(layer, width, height, palettes[i].count);
        split[i] = layer_new(arena, layer, width, height);
    }

    Picture painted = layers_paint(arena, drawn, palettes, count);
    Picture read;
    ck_assert(picture_read_png(&diagnostics, "a.png", picture_write_png(arena, &painted), &read));
    assert_same_look(&read, &painted);
    Split request = {&read, palettes, count, AREA_SIDE, NULL};
    ck_assert(layers_split(&diagnostics, &request, split));
    Picture repainted = layers_paint(arena, split, palettes, count);
    assert_same_look(&repainted, &painted);

    request.old = drawn;
    ck_assert(layers_split(&diagnostics, &request, split));
    for (size_t i = 0; i < count; i++)
        ck_assert(layer_equal(&split[i], &drawn[i]));
}

static void assert_nametable_shows(const Nametable *nametable, const Layer *layer)
{
    Layer shown = *layer;
    shown.tiles = NEW_ARRAY(arena, Tile, layer_size(layer));
    ck_assert(nametable_apply(&diagnostics, NOWHERE, nametable, &shown));
    ck_assert(layer_equal(&shown, layer));
}

START_TEST(a_nametable_gives_its_tiles_back_before_and_after_an_edit)
{
    random_start((uint64_t)_i);
    const LayerFormat *format = format_find(&diagnostics, "nes")->layers;
    Layer layer = random_layer(format, 256, 64, 1);
    Nametable nametable = {.first_name = random_below(200)};
    ck_assert(nametable_make(&diagnostics, "a.png", &layer, 0, &nametable));
    ck_assert_uint_eq(nametable.patterns.count, 10);
    assert_nametable_shows(&nametable, &layer);

    layer = random_layer(format, 256, 64, 1);
    ck_assert(nametable_update(&diagnostics, "a.png", &layer, &nametable));
    assert_nametable_shows(&nametable, &layer);
    ck_assert(tile_is_blank(nametable.patterns.items));
}

START_TEST(a_block_of_source_takes_any_new_bytes)
{
    static const char *const sources[] = {
        ".a EQUB 9\n.b\n EQUB $01, $02 ; two\n\n\tequb %11,&4\n EQUB 5\n.c EQUB 7\n",
        ".a EQUB 9\r\n.b EQUB 1 : EQUB 2, 3\\ x\r\n EQUB 4 : RTS\r\n.c EQUB 7",
        "\xEF\xBB\xBF.a EQUB 9\r.b\r  EQUB&01\r  EQUB 2 \\ last\r.c EQUB 7\r\x1A",
    };
    random_start((uint64_t)_i);
    Slice bytes = random_bytes(1 + random_below(_i % 2 ? 4 : 30));
    EqubBlock block;
    ck_assert(equb_read(&diagnostics, "a.asm", slice_of(sources[_i % 3]), "b", &block));
    Slice source = equb_replace(arena, &block, bytes);

    const Slice expected[] = {SLICE("\x09"), bytes, SLICE("\x07")};
    for (int i = 0; i < 3; i++) {
        ck_assert(equb_read(&diagnostics, "a.asm", source, (char[]){(char)('a' + i), 0}, &block));
        assert_slices_equal(block.bytes, expected[i]);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_code_unpacks_as_documented);
    tcase_add_loop_test(tests, packing_is_reversible_and_never_beaten, 0, ROUNDS);
    tcase_add_loop_test(tests, loose_bits_are_chosen_at_their_best, 0, ROUNDS);
    tcase_add_loop_test(tests, a_stream_that_is_cut_short_is_refused, 0, ROUNDS);
    tcase_add_test(tests, bits_lie_where_the_hardware_has_them);
    tcase_add_loop_test(tests, tiles_encode_to_the_bytes_that_they_came_from, 0, ROUNDS);
    tcase_add_loop_test(tests, what_is_painted_splits_back_to_the_same_look, 0, ROUNDS);
    tcase_add_loop_test(tests, a_nametable_gives_its_tiles_back_before_and_after_an_edit, 0, 20);
    tcase_add_loop_test(tests, a_block_of_source_takes_any_new_bytes, 0, ROUNDS);
}
