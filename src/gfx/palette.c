#include "gfx/palette.h"

#include <strings.h>

// How far a colour may be from its palette entry, as a distance in RGB.
enum { TOLERANCE = 32 };

// The PPU makes a video signal and not RGB, so this is one usual rendering of its 64 colours.
static const Colour nes_colours[] = {
    0x666666, 0x002A88, 0x1412A7, 0x3B00A4, 0x5C007E, 0x6E0040, 0x6C0600, 0x561D00, // 00
    0x333500, 0x0B4800, 0x005200, 0x004F08, 0x00404D, 0x000000, 0x000000, 0x000000, // 08
    0xADADAD, 0x155FD9, 0x4240FF, 0x7527FE, 0xA01ACC, 0xB71E7B, 0xB53120, 0x994E00, // 10
    0x6B6D00, 0x388700, 0x0C9300, 0x008F32, 0x007C8D, 0x000000, 0x000000, 0x000000, // 18
    0xFFFEFF, 0x64B0FF, 0x9290FF, 0xC676FF, 0xF36AFF, 0xFE6ECC, 0xFE8170, 0xEA9E22, // 20
    0xBCBE00, 0x88D800, 0x5CE430, 0x45E082, 0x48CDDE, 0x4F4F4F, 0x000000, 0x000000, // 28
    0xFFFEFF, 0xC0DFFF, 0xD3D2FF, 0xE8C8FF, 0xFBC2FF, 0xFEC4EA, 0xFECCC5, 0xF7D8A5, // 30
    0xE4E594, 0xCFEF96, 0xBDF4AB, 0xB3F3CC, 0xB5EBF2, 0xB8B8B8, 0x000000, 0x000000, // 38
};

static const struct {
    const char *name;
    Colour colour;
} bbc_colours[] = {
    {"black", 0x000000}, {"red", 0xFF0000},     {"green", 0x00FF00}, {"yellow", 0xFFFF00},
    {"blue", 0x0000FF},  {"magenta", 0xFF00FF}, {"cyan", 0x00FFFF},  {"white", 0xFFFFFF},
};

static bool parse_colour(Arena *arena, Slice word, Colour *colour)
{
    const char *text = slice_string(arena, word);
    for (size_t i = 0; i < COUNT(bbc_colours); i++) {
        if (strcasecmp(text, bbc_colours[i].name) == 0) {
            *colour = bbc_colours[i].colour;
            return true;
        }
    }

    text += *text == '#' || *text == '$' || *text == '&';
    size_t digits = 0;
    uint32_t value = 0;
    for (; hex_digit(text[digits]) >= 0; digits++)
        value = value << 4 | (uint32_t)hex_digit(text[digits]);
    bool is_nes = digits == 2 && value < COUNT(nes_colours);
    *colour = is_nes ? nes_colours[value] : value;
    return !text[digits] && (is_nes || digits == 6);
}

// Whatever the others say, the PPU shows the first palette's colour 0.
static void share_backdrop(Palettes *palettes)
{
    for (size_t number = 1; number < palettes->count; number++)
        palettes->entries[number * palettes->size] = palettes->entries[0];
}

bool palettes_parse(Diagnostics *diagnostics, const char *text, unsigned most, Palettes *palettes)
{
    size_t count = 0;
    Slice word;
    for (Slice rest = slice_of(text); slice_split(&rest, ',', &word); count++) {
        Colour colour;
        if (!parse_colour(diagnostics->arena, slice_trim(word), &colour))
            return report_error(diagnostics, NOWHERE,
                                "'%.*s' is not a colour: give an NES colour from 00 to 3F, RRGGBB, "
                                "or a name such as cyan",
                                SLICE_ARGS(word));
        if (count < PALETTE_ENTRIES)
            palettes->entries[count] = colour;
    }
    if (count == 0 || count % palettes->size != 0 || count / palettes->size > most)
        return report_error(diagnostics, NOWHERE, "'%s' has %zu colour%s, but this takes %u%s",
                            text, count, plural(count), palettes->size,
                            most > 1 ? " for each of up to four palettes" : "");
    palettes->count = (unsigned)count / palettes->size;
    share_backdrop(palettes);
    return true;
}

bool palettes_from_bytes(Diagnostics *diagnostics, Location at, Slice bytes, unsigned most,
                         Palettes *palettes)
{
    palettes->count = (unsigned)MIN(bytes.size / palettes->size, most);
    if (palettes->count == 0)
        return report_error(diagnostics, at, "a palette is %u bytes, and there %s only %zu here",
                            palettes->size, bytes.size == 1 ? "is" : "are", bytes.size);
    for (unsigned i = 0; i < palettes->count * palettes->size; i++) {
        uint8_t number = slice_bytes(bytes)[i];
        if (number >= COUNT(nes_colours))
            return report_error(diagnostics, at,
                                "byte %u of the palette is $%02X, but NES colours end at $3F", i,
                                number);
        palettes->entries[i] = nes_colours[number];
    }
    share_backdrop(palettes);
    return true;
}

static int squared_distance(Colour a, Colour b)
{
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int difference = (int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF);
        sum += difference * difference;
    }
    return sum;
}

static Colour nearest_entry(const Palettes *palettes, size_t layers, Colour colour)
{
    Colour best = palettes->entries[0];
    for (const Palettes *layer = palettes; layer < palettes + layers; layer++)
        for (unsigned i = 0; i < layer->count * layer->size; i++)
            if (squared_distance(layer->entries[i], colour) < squared_distance(best, colour))
                best = layer->entries[i];
    return best;
}

static bool picture_has(const Picture *picture, Colour colour)
{
    for (unsigned i = 0; i < picture->colour_count; i++)
        if (picture->colours[i] == colour)
            return true;
    return false;
}

static bool report_stray(Diagnostics *diagnostics, const Palettes *palettes, size_t layers,
                         const Picture *picture, unsigned stray)
{
    Arena *arena = diagnostics->arena;
    Strings allowed = {0};
    for (const Palettes *layer = palettes; layer < palettes + layers; layer++)
        for (unsigned i = 0; i < layer->count * layer->size; i++)
            strings_add(arena, &allowed, colour_text(arena, layer->entries[i]));

    size_t first = 0;
    while (picture->pixels[first] != stray)
        first++;
    return report_error(diagnostics, IN_FILE(picture->path),
                        "pixel (%zu, %zu) is %s, which is not in the palette (%s); repaint it, or "
                        "give --palette",
                        first % picture->width, first / picture->width,
                        colour_text(arena, picture->colours[stray]),
                        strings_join(arena, allowed, ", "));
}

bool palettes_match(Diagnostics *diagnostics, const Palettes *palettes, size_t layers,
                    Picture *picture)
{
    for (unsigned i = 0; i < picture->colour_count; i++) {
        Colour colour = picture->colours[i];
        Colour entry = nearest_entry(palettes, layers, colour);
        if (colour == TRANSPARENT || colour == entry)
            continue;
        if (squared_distance(colour, entry) > TOLERANCE * TOLERANCE || picture_has(picture, entry))
            return report_stray(diagnostics, palettes, layers, picture, i);
        picture->colours[i] = entry;
    }
    return true;
}
