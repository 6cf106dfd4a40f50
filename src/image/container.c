#include "image/container.h"

#include "base/path.h"
#include "image/ines.h"
#include "image/uef.h"

#include <string.h>
#include <strings.h>

enum { CATALOGUE_SIZE = 2 * DFS_SECTOR, LARGEST_DISC = 4 << 20, IO_PROCESSOR = 0x30000 };

ContainerKind container_kind_by_name(const char *path)
{
    static const char *const extensions[] = {
        [CONTAINER_SSD] = ".ssd",
        [CONTAINER_DSD] = ".dsd",
        [CONTAINER_UEF] = ".uef",
        [CONTAINER_INES] = ".nes",
    };
    for (ContainerKind kind = CONTAINER_SSD; kind < COUNT(extensions); kind++)
        if (path_has_extension(path, extensions[kind]))
            return kind;
    return CONTAINER_NONE;
}

// A disc has no signature, but nothing else is exactly as long as its catalogues say.
static bool is_whole_disc(Arena *arena, ContainerKind kind, Slice image)
{
    Container disc;
    return !container_read_as(arena, kind, image, &disc) && disc.members.count &&
           (kind == CONTAINER_SSD || disc.volumes[1].sectors == disc.volumes[0].sectors) &&
           (size_t)(disc.volumes[0].sectors + disc.volumes[1].sectors) * DFS_SECTOR == image.size;
}

ContainerKind container_kind(Arena *arena, const char *path, Slice image)
{
    InesHeader header;
    if (ines_read_header(image, &header))
        return CONTAINER_INES;
    if (uef_has_header(image) || strcasestr(path_name(path), ".uef.gz"))
        return CONTAINER_UEF;
    ContainerKind named = container_kind_by_name(path);
    if (named != CONTAINER_NONE)
        return named;
    if (is_whole_disc(arena, CONTAINER_DSD, image))
        return CONTAINER_DSD;
    return is_whole_disc(arena, CONTAINER_SSD, image) ? CONTAINER_SSD : CONTAINER_NONE;
}

void container_sides(Arena *arena, const Container *container, Slice sides[DSD_SIDES])
{
    sides[0] = container->bytes;
    sides[1] = SLICE("");
    if (container->kind == CONTAINER_DSD)
        dsd_split(arena, container->bytes, sides);
}

static uint32_t widen_address(uint32_t address)
{
    return address >= IO_PROCESSOR ? address | 0xFFFF0000 : address;
}

// A formatter fills sectors with one value.
static bool is_blank(Slice side)
{
    Slice catalogue = slice_part(side, 0, CATALOGUE_SIZE);
    return !catalogue.size || memcmp(catalogue.data, catalogue.data + 1, catalogue.size - 1) == 0;
}

// dfs_read takes whatever BeebAsm would. This keeps other things from passing for a disc.
static const char *check_catalogue(Slice side, const DfsCatalogue *catalogue)
{
    bool third_sector_is_used = false;
    for (const DfsFile *file = catalogue->files; file < catalogue->files + catalogue->count;
         file++) {
        if (file->contents.size && file->sector < 2)
            return "a file lies over its catalogue";
        third_sector_is_used |= file->sector == 2;
    }
    if (catalogue->sectors < 2)
        return "it does not start with a DFS catalogue";
    if (!third_sector_is_used && slice_starts(slice_part(side, CATALOGUE_SIZE, SIZE_MAX),
                                              SLICE("\xAA\xAA\xAA\xAA\xAA\xAA\xAA\xAA")))
        return "it has Watford's 62-file catalogue, which lave does not read";
    return NULL;
}

static const char *read_side(Arena *arena, Slice bytes, unsigned side, Container *container)
{
    DfsCatalogue catalogue;
    const char *problem = dfs_read(arena, bytes, &catalogue);
    if (problem || (problem = check_catalogue(bytes, &catalogue)))
        return side ? text_format(arena, "on its second side, %s", problem) : problem;
    container->volumes[side] = (Volume){slice_string(arena, slice_of(catalogue.title)),
                                        catalogue.boot_option, catalogue.cycle, catalogue.sectors};
    for (size_t i = catalogue.count; i--;) {
        const DfsFile *file = &catalogue.files[i];
        size_t start = (size_t)file->sector * DFS_SECTOR;
        const char *name =
            text_format(arena, "%c.%s", file->directory ? file->directory : ' ', file->name);
        vec_push(arena, &container->members,
                 (Member){name, widen_address(file->load), widen_address(file->exec),
                          file->contents, file->locked, side, start, start + file->contents.size});
    }
    return NULL;
}

static const char *read_disc(Arena *arena, Container *container)
{
    if (container->bytes.size > LARGEST_DISC)
        return "it is far larger than any DFS disc";
    Slice sides[DSD_SIDES];
    container_sides(arena, container, sides);
    const char *problem = read_side(arena, sides[0], 0, container);
    return problem || is_blank(sides[1]) ? problem : read_side(arena, sides[1], 1, container);
}

static const char *read_tape(Arena *arena, Container *container)
{
    Tape tape;
    const char *problem = uef_read(arena, container->bytes, &tape);
    if (!problem)
        *container =
            (Container){CONTAINER_UEF, tape.bytes, {{tape.origin}}, tape.files, tape.unread};
    return problem;
}

// Takes up to `size` more bytes of the cartridge as a member.
static void add_part(Arena *arena, Container *container, const char *name, size_t size)
{
    size_t start = container->members.count ? vec_last(&container->members)->end : 0;
    Slice contents = slice_part(container->bytes, start, size);
    if (contents.size)
        vec_push(
            arena, &container->members,
            (Member){name, .contents = contents, .start = start, .end = start + contents.size});
}

static void add_banks(Arena *arena, Container *container, const char *rom, size_t size, size_t bank)
{
    for (size_t at = 0; at < MIN(size, container->bytes.size); at += bank)
        add_part(arena, container, text_format(arena, "%s%zu", rom, at / bank),
                 MIN(bank, size - at));
}

static const char *read_cartridge(Arena *arena, Container *container)
{
    InesHeader header;
    if (!ines_read_header(container->bytes, &header))
        return "it does not start with an iNES header";
    add_part(arena, container, "header", INES_HEADER);
    add_part(arena, container, "trainer", header.trainer_size);
    add_banks(arena, container, "prg", header.prg_size, INES_PRG_BANK);
    add_banks(arena, container, "chr", header.chr_size, INES_CHR_BANK);
    add_part(arena, container, "extra", SIZE_MAX);
    return NULL;
}

const char *container_read_as(Arena *arena, ContainerKind kind, Slice image, Container *container)
{
    *container = (Container){kind, image};
    switch (kind) {
    case CONTAINER_SSD:
    case CONTAINER_DSD:
        return read_disc(arena, container);
    case CONTAINER_UEF:
        return read_tape(arena, container);
    case CONTAINER_INES:
        return read_cartridge(arena, container);
    default:
        return "it is not an .ssd, .dsd, .uef or .nes image";
    }
}

const char *container_read(Arena *arena, const char *path, Slice image, Container *container)
{
    return container_read_as(arena, container_kind(arena, path, image), image, container);
}

const char *member_full_name(Arena *arena, const Member *member)
{
    return member->side ? text_format(arena, ":2.%s", member->name) : member->name;
}

bool member_is_named(const Member *member, const char *name, unsigned side)
{
    return member->side == side && strcasecmp(short_name(member->name), short_name(name)) == 0;
}

unsigned member_take_side(const char **name, unsigned otherwise)
{
    bool second = text_starts(*name, ":2.");
    if (!second && !text_starts(*name, ":0."))
        return otherwise;
    *name += strlen(":0.");
    return second;
}
