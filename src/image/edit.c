#include "image/edit.h"

#include "image/ines.h"
#include "image/uef.h"

#include <string.h>

// Discs

// DFS keeps 18 bits, of which the top two stand for all the rest when both are set.
static bool fits_on_disc(uint32_t address)
{
    return address < 0x40000 || (address & 0x30000) == 0x30000;
}

static const char *make_entry(Arena *arena, const Member *file, DfsFile *entry)
{
    *entry = (DfsFile){
        .locked = file->locked, .load = file->load, .exec = file->exec, .contents = file->contents};
    const char *problem = dfs_parse_name(arena, file->name, entry);
    if (problem)
        return problem;
    if (entry->name[strlen(entry->name) - 1] == ' ' || entry->directory & 0x80)
        return "DFS cannot hold that name";
    if (!fits_on_disc(file->load) || !fits_on_disc(file->exec))
        return text_format(arena, "DFS cannot hold the address &%X",
                           fits_on_disc(file->load) ? file->exec : file->load);
    return NULL;
}

static const char *insert_file(Buffer *side, const Member *file, size_t preferred_offset)
{
    DfsFile entry;
    const char *problem = make_entry(side->arena, file, &entry);
    entry.sector = (unsigned)(preferred_offset / DFS_SECTOR);
    return problem ? problem : dfs_insert(side, &entry);
}

static void format_side(Buffer *side, Volume volume)
{
    dfs_format(side, volume.title ? volume.title : "", volume.boot_option, volume.cycle);
    if (volume.sectors)
        dfs_set_sectors(side, volume.sectors);
}

static Slice join_sides(Arena *arena, ContainerKind kind, const Slice sides[DSD_SIDES])
{
    return kind == CONTAINER_DSD ? dsd_join(arena, sides) : sides[0];
}

static const char *build_disc(Arena *arena, Container *disc, const Member **culprit)
{
    Buffer sides[DSD_SIDES] = {buffer_new(arena), buffer_new(arena)};
    for (size_t side = 0; side < DSD_SIDES; side++) {
        Volume volume = disc->volumes[side];
        if (volume.title && strlen(volume.title) > DFS_LONGEST_TITLE)
            return text_format(arena, "a disc's title has at most %d characters",
                               DFS_LONGEST_TITLE);
        volume.sectors = volume.sectors ? volume.sectors : disc->volumes[0].sectors;
        format_side(&sides[side], volume);
    }
    vec_each (file, &disc->members) {
        const char *problem = insert_file(&sides[file->side], file, 0);
        if (problem) {
            *culprit = file;
            return problem;
        }
    }
    disc->bytes =
        join_sides(arena, disc->kind, (Slice[]){buffer_slice(&sides[0]), buffer_slice(&sides[1])});
    return NULL;
}

// Members are in the reverse of catalogue order.
static size_t entry_index(const Container *disc, const Member *file)
{
    size_t index = 0;
    vec_each (other, &disc->members)
        index += other > file && other->side == file->side;
    return index;
}

static const char *edit_disc(Arena *arena, const Container *disc, unsigned side, const Member *old,
                             const Member *file, Slice *image)
{
    Slice sides[DSD_SIDES];
    container_sides(arena, disc, sides);
    Buffer edited = buffer_new(arena);
    if (!disc->volumes[side].title)
        format_side(&edited, (Volume){.sectors = disc->volumes[0].sectors});
    buffer_add(&edited, slice_part(sides[side], edited.size, SIZE_MAX));
    if (old) {
        DfsCatalogue catalogue;
        dfs_read(arena, sides[side], &catalogue);
        dfs_remove(&edited, &catalogue, &catalogue.files[entry_index(disc, old)]);
    }
    const char *problem = file ? insert_file(&edited, file, old ? old->start : 0) : NULL;
    sides[side] = buffer_slice(&edited);
    *image = join_sides(arena, disc->kind, sides);
    return problem;
}

// Tapes

// A tape has no directories.
static Member for_tape(const Member *file)
{
    Member renamed = *file;
    renamed.name = short_name(file->name);
    return renamed;
}

static const char *build_tape(Arena *arena, Container *tape, const Member **culprit)
{
    if (tape->members.count > UEF_MOST_FILES)
        return text_format(arena, "a tape has at most %d files", UEF_MOST_FILES);
    Buffer image = buffer_new(arena);
    uef_start(&image, tape->volumes[0].title ? tape->volumes[0].title : "lave");
    vec_each (file, &tape->members) {
        Member renamed = for_tape(file);
        const char *problem = uef_append(&image, &renamed, file == vec_last(&tape->members));
        if (problem) {
            *culprit = file;
            return problem;
        }
    }
    tape->bytes = buffer_slice(&image);
    return NULL;
}

static const char *edit_tape(Arena *arena, const Container *tape, const Member *old,
                             const Member *file, Slice *image)
{
    Buffer edited = buffer_new(arena);
    Member renamed = for_tape(file ? file : old);
    const char *problem = NULL;
    buffer_add(&edited, slice_part(tape->bytes, 0, old ? old->start : SIZE_MAX));
    if (!old) {
        problem = uef_append(&edited, &renamed, true);
    } else {
        bool is_last = old == vec_last(&tape->members);
        if ((old > tape->members.items && old[-1].end > old->start) ||
            (!is_last && old[1].start < old->end))
            return "it shares a chunk with another file; unpack the tape and pack it again";
        if (file)
            problem = uef_write_blocks(&edited, &renamed);
        // The next file takes over a removed one's leader, unless other data may lie between.
        bool drops_gap = !file && !is_last && !tape->unread;
        buffer_add(&edited, slice_part(tape->bytes, drops_gap ? old[1].start : old->end, SIZE_MAX));
    }
    *image = buffer_slice(&edited);
    return problem;
}

// Cartridges

static const char *build_cartridge(Arena *arena, Container *cartridge)
{
    Buffer image = buffer_new(arena);
    vec_each (part, &cartridge->members)
        buffer_add(&image, part->contents);
    const char *problem = ines_check(arena, buffer_slice(&image));
    if (!problem)
        cartridge->bytes = buffer_slice(&image);
    return problem;
}

static const char *edit_cartridge(Arena *arena, const Container *cartridge, const Member *old,
                                  const Member *file, Slice *image)
{
    if (!old)
        return "the cartridge has no part of that name to replace";
    if (!file && !text_equal(old->name, "extra"))
        return "the cartridge's header declares it";
    if (file && file->contents.size != old->contents.size)
        return text_format(arena, "it has %zu byte%s, and the part that it replaces has %zu",
                           file->contents.size, plural(file->contents.size), old->contents.size);
    Buffer edited = buffer_new(arena);
    buffer_add(&edited, slice_part(cartridge->bytes, 0, old->start));
    buffer_add(&edited, file ? file->contents : SLICE(""));
    buffer_add(&edited, slice_part(cartridge->bytes, old->end, SIZE_MAX));
    *image = buffer_slice(&edited);
    const char *problem = ines_check(arena, *image);
    return problem ? text_format(arena, "the cartridge would be wrong: %s", problem) : NULL;
}

// Any kind

static const char *check_side(const Container *container, const Member *file)
{
    return file->side && container->kind != CONTAINER_DSD ? "only a .dsd has a drive 2" : NULL;
}

const char *container_build(Arena *arena, Container *container, const Member **culprit)
{
    *culprit = NULL;
    vec_each (file, &container->members) {
        const char *problem = check_side(container, file);
        if (problem) {
            *culprit = file;
            return problem;
        }
    }
    switch (container->kind) {
    case CONTAINER_UEF:
        return build_tape(arena, container, culprit);
    case CONTAINER_INES:
        return build_cartridge(arena, container);
    default:
        return build_disc(arena, container, culprit);
    }
}

// Either `old` or `file` may be null.
static const char *edit(Arena *arena, Container *container, unsigned side, const Member *old,
                        const Member *file)
{
    Slice image = {0};
    const char *problem = NULL;
    if (container->kind == CONTAINER_UEF)
        problem = edit_tape(arena, container, old, file, &image);
    else if (container->kind == CONTAINER_INES)
        problem = edit_cartridge(arena, container, old, file, &image);
    else
        problem = edit_disc(arena, container, side, old, file, &image);
    if (problem)
        return problem;
    Container edited;
    problem = container_read_as(arena, container->kind, image, &edited);
    if (problem)
        return text_format(arena, "the image would be unreadable: %s", problem);
    *container = edited;
    return NULL;
}

const char *container_put(Arena *arena, Container *container, const Member *old, const Member *file)
{
    const char *problem = check_side(container, file);
    return problem ? problem : edit(arena, container, file->side, old, file);
}

const char *container_remove(Arena *arena, Container *container, const Member *old)
{
    return edit(arena, container, old->side, old, NULL);
}
