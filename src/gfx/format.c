#include "gfx/format.h"

#include <strings.h>

#define GREYS "0F,00,10,30"
#define ROCK "0F,10,00,30"
#define REDS "0F,25,16,15"
#define SUIT "0F,1C,10,30"
#define SKIN "0F,17,27,37"

#define BBC_TWO "black,white"
#define BBC_FOUR "black,red,yellow,white"
// The second eight flash. A PNG cannot, so it shows them darker.
#define BBC_SIXTEEN                                                                                \
    "black,red,green,yellow,blue,magenta,cyan,white,"                                              \
    "404040,800000,008000,808000,000080,800080,008080,A0A0A0"

#define TILES(kind, parts, colours) .layout = (kind), .streams = (parts), .palette = (colours)
#define SPRITES(parts, colours) TILES(NES_PATTERNS, parts, colours), .sprites = true

static const Format formats[] = {
    {"nes", 128, 0, 1, {{TILES(NES_PATTERNS, 1, GREYS)}}},
    {"nes-sprites", 128, 0, 1, {{SPRITES(1, GREYS)}}},
    {"nes-planes", 128, 0, 1, {{TILES(NES_PLANES, 2, GREYS)}}},
    {"nes-mono", 128, 0, 1, {{TILES(ONE_BIT, 1, "0F,30")}}},
    {"nes-layers", 64, 0, 2, {{TILES(NES_PATTERNS, 1, GREYS)}, {SPRITES(1, REDS)}}},
    {"elite-system", 64, 56, 2, {{TILES(NES_PLANES, 2, ROCK)}, {SPRITES(2, REDS)}}},
    {"elite-commander",
     48,
     64,
     2,
     {{TILES(NES_PLANES, 2, SUIT)}, {SPRITES(1, SKIN), .frame = {4, 40, 56}}}},
    {"elite-head", 48, 64, 1, {{TILES(NES_PLANES, 2, SUIT)}}},
    {"elite-face", 40, 56, 1, {{SPRITES(1, SKIN)}}},
    {"mode0", 640, 0, 1, {{TILES(ONE_BIT, 1, BBC_TWO)}}},
    {"mode1", 320, 0, 1, {{TILES(TWO_BITS, 1, BBC_FOUR)}}},
    {"mode2", 160, 0, 1, {{TILES(FOUR_BITS, 1, BBC_SIXTEEN)}}},
    {"mode3", 640, 0, 1, {{TILES(ONE_BIT, 1, BBC_TWO)}}},
    {"mode4", 320, 0, 1, {{TILES(ONE_BIT, 1, BBC_TWO)}}},
    {"mode5", 160, 0, 1, {{TILES(TWO_BITS, 1, BBC_FOUR)}}},
    {"mode6", 320, 0, 1, {{TILES(ONE_BIT, 1, BBC_TWO)}}},
};

const Format *format_find(Diagnostics *diagnostics, const char *name)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT(formats); i++) {
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
        vec_push(diagnostics->arena, &names, formats[i].name);
    }
    report_error(diagnostics, NOWHERE, "unknown format '%s'; the formats are %s", name,
                 strings_join(diagnostics->arena, names, ", "));
    return NULL;
}
