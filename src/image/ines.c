#include "image/ines.h"

enum {
    TRAINER_SIZE = 512,
    HAS_TRAINER = 0x04,
    PLAYCHOICE = 0x02,
    VERSION_MASK = 0x0C,
    VERSION_2 = 0x08,
    EXPONENT_FORM = 0x0F,
    LARGEST_EXPONENT = 32,
};

static size_t rom_size(unsigned low, unsigned high, size_t unit)
{
    if (high != EXPONENT_FORM)
        return (high << 8 | low) * unit;
    return ((size_t)1 << MIN(low >> 2, (unsigned)LARGEST_EXPONENT)) * ((low & 3) * 2 + 1);
}

bool ines_read_header(Slice image, InesHeader *header)
{
    if (image.size < INES_HEADER || !slice_starts(image, SLICE("NES\x1A")))
        return false;
    const uint8_t *bytes = slice_bytes(image);
    bool extended = (bytes[7] & VERSION_MASK) == VERSION_2;
    unsigned high_sizes = extended ? bytes[9] : 0;
    *header = (InesHeader){
        .trainer_size = bytes[6] & HAS_TRAINER ? TRAINER_SIZE : 0,
        .prg_size = rom_size(bytes[4], high_sizes & 15, INES_PRG_BANK),
        .chr_size = rom_size(bytes[5], high_sizes >> 4, INES_CHR_BANK),
        .mapper = bytes[6] >> 4 | (bytes[7] & 0xF0U) | (extended ? (bytes[8] & 15U) << 8 : 0),
        .may_have_more = extended ? bytes[14] & 3 : bytes[7] & PLAYCHOICE,
    };
    return true;
}

const char *ines_check(Arena *arena, Slice image)
{
    InesHeader header;
    if (!ines_read_header(image, &header))
        return "it does not start with an iNES header";
    if (!header.prg_size)
        return "its header declares no PRG ROM";
    size_t declared = INES_HEADER + header.trainer_size + header.prg_size + header.chr_size;
    bool longer = image.size > declared;
    if (image.size == declared || (longer && header.may_have_more))
        return NULL;
    size_t difference = longer ? image.size - declared : declared - image.size;
    return text_format(arena,
                       "it is %zu byte%s %s than its header declares (%zu KiB of PRG ROM and "
                       "%zu KiB of CHR ROM)",
                       difference, plural(difference), longer ? "longer" : "shorter",
                       header.prg_size >> 10, header.chr_size >> 10);
}
