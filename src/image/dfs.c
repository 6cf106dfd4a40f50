#include "image/dfs.h"

#include <string.h>
#include <strings.h>

enum {
    ENTRY = 8,
    CATALOGUE_SECTORS = 2,
    CATALOGUE_SIZE = CATALOGUE_SECTORS * DFS_SECTOR,
    // Offsets in the image
    TITLE_REST = DFS_SECTOR,
    CYCLE = DFS_SECTOR + 4,
    ENTRY_BYTES = DFS_SECTOR + 5,
    OPTIONS = DFS_SECTOR + 6,
    SECTOR_COUNT = DFS_SECTOR + 7,
    // Where each field's top two bits lie in the seventh byte of an entry's second half
    SECTOR_SHIFT = 0,
    LOAD_SHIFT = 2,
    LENGTH_SHIFT = 4,
    EXEC_SHIFT = 6,
    LOCKED = 0x80,
};

static unsigned sectors_for(size_t size)
{
    return (unsigned)((size + DFS_SECTOR - 1) / DFS_SECTOR);
}

static uint32_t read_field(const uint8_t *details, size_t offset, unsigned shift)
{
    return details[offset] | (uint32_t)details[offset + 1] << 8 | (details[6] >> shift & 3U) << 16;
}

static void write_field(uint8_t *details, size_t offset, unsigned shift, uint32_t value)
{
    details[offset] = (uint8_t)value;
    details[offset + 1] = (uint8_t)(value >> 8);
    details[6] |= (uint8_t)((value >> 16 & 3) << shift);
}

// Ends the text at its padding.
static void trim_padding(char *text)
{
    for (size_t size = strlen(text); size && text[size - 1] == ' ';)
        text[--size] = '\0';
}

const char *dfs_read(Arena *arena, Slice image, DfsCatalogue *catalogue)
{
    const uint8_t *bytes = slice_bytes(image);
    if (image.size < CATALOGUE_SIZE || bytes[ENTRY_BYTES] % ENTRY)
        return "it does not start with a DFS catalogue";
    *catalogue = (DfsCatalogue){
        .cycle = bytes[CYCLE],
        .boot_option = bytes[OPTIONS] >> 4 & 3,
        .sectors = (bytes[OPTIONS] & 3U) << 8 | bytes[SECTOR_COUNT],
        .count = bytes[ENTRY_BYTES] / ENTRY,
    };
    memcpy(catalogue->title, bytes, ENTRY);
    memcpy(catalogue->title + ENTRY, bytes + TITLE_REST, DFS_LONGEST_TITLE - ENTRY);
    trim_padding(catalogue->title);

    for (size_t i = 0; i < catalogue->count; i++) {
        const uint8_t *name = bytes + (i + 1) * ENTRY;
        const uint8_t *details = name + DFS_SECTOR;
        DfsFile *file = &catalogue->files[i];
        memcpy(file->name, name, DFS_LONGEST_NAME);
        trim_padding(file->name);
        file->directory = (char)(name[DFS_LONGEST_NAME] & ~LOCKED);
        file->locked = name[DFS_LONGEST_NAME] & LOCKED;
        file->load = read_field(details, 0, LOAD_SHIFT);
        file->exec = read_field(details, 2, EXEC_SHIFT);
        file->sector = (details[6] >> SECTOR_SHIFT & 3U) << 8 | details[7];
        size_t size = read_field(details, 4, LENGTH_SHIFT);
        file->contents = slice_part(image, (size_t)file->sector * DFS_SECTOR, size);
        if (file->contents.size != size)
            return text_format(arena, "it ends inside the file '%c.%s'", file->directory,
                               file->name);
    }
    return NULL;
}

const char *dfs_parse_name(Arena *arena, const char *name, DfsFile *file)
{
    bool has_directory = strlen(name) > 2 && name[1] == '.';
    const char *rest = has_directory ? name + 2 : name;
    size_t size = strlen(rest);
    if (!size || size > DFS_LONGEST_NAME)
        return text_format(arena, "a name has 1 to %d characters, not %zu", DFS_LONGEST_NAME, size);
    file->directory = (char)(has_directory ? name[0] : '$');
    memcpy(file->name, rest, size + 1);
    return NULL;
}

const DfsFile *dfs_find(const DfsCatalogue *catalogue, const DfsFile *named)
{
    for (const DfsFile *file = catalogue->files; file < catalogue->files + catalogue->count; file++)
        if (upper_case(file->directory) == upper_case(named->directory) &&
            strcasecmp(file->name, named->name) == 0)
            return file;
    return NULL;
}

void dfs_format(Buffer *image, const char *title, unsigned boot_option, unsigned cycle)
{
    uint8_t *bytes = (uint8_t *)buffer_extend(image, CATALOGUE_SIZE);
    for (size_t i = 0; i < DFS_LONGEST_TITLE && title[i]; i++)
        bytes[i < ENTRY ? i : TITLE_REST + i - ENTRY] = (uint8_t)title[i];
    bytes[CYCLE] = (uint8_t)cycle;
    bytes[OPTIONS] = (uint8_t)((boot_option & 3) << 4);
    dfs_set_sectors(image, DFS_SECTORS);
}

void dfs_set_sectors(Buffer *image, unsigned sectors)
{
    uint8_t *bytes = (uint8_t *)image->data;
    bytes[OPTIONS] = (uint8_t)((bytes[OPTIONS] & ~3U) | sectors >> 8);
    bytes[SECTOR_COUNT] = (uint8_t)sectors;
}

static unsigned end_of(const DfsFile *file)
{
    return file->sector + sectors_for(file->contents.size);
}

// The sector after the last file.
static unsigned end_of_files(const DfsCatalogue *catalogue)
{
    unsigned end = CATALOGUE_SECTORS;
    for (size_t i = 0; i < catalogue->count; i++)
        end = MAX(end, end_of(&catalogue->files[i]));
    return end;
}

const char *dfs_start_from(Buffer *image, Slice template)
{
    DfsCatalogue catalogue;
    const char *problem = dfs_read(image->arena, template, &catalogue);
    if (problem)
        return problem;
    size_t end = end_of_files(&catalogue);
    buffer_add(image, slice_part(template, 0, end * DFS_SECTOR));
    buffer_extend(image, end * DFS_SECTOR - image->size);
    return NULL;
}

static void insert_entry(uint8_t *bytes, size_t index, const DfsFile *file, unsigned sector)
{
    uint8_t *name = bytes + (index + 1) * ENTRY;
    uint8_t *details = name + DFS_SECTOR;
    memmove(name + ENTRY, name, bytes[ENTRY_BYTES] - index * ENTRY);
    memmove(details + ENTRY, details, bytes[ENTRY_BYTES] - index * ENTRY);
    bytes[ENTRY_BYTES] += ENTRY;

    memset(name, ' ', DFS_LONGEST_NAME);
    memcpy(name, file->name, strnlen(file->name, DFS_LONGEST_NAME));
    name[DFS_LONGEST_NAME] = (uint8_t)(file->directory | (file->locked ? LOCKED : 0));
    details[6] = (uint8_t)(sector >> 8 << SECTOR_SHIFT);
    details[7] = (uint8_t)sector;
    write_field(details, 0, LOAD_SHIFT, file->load);
    write_field(details, 2, EXEC_SHIFT, file->exec);
    write_field(details, 4, LENGTH_SHIFT, (uint32_t)file->contents.size);
}

// Reads the catalogue, and checks that it can take an entry for the file.
static const char *prepare_entry(const Buffer *image, const DfsFile *file, DfsCatalogue *catalogue)
{
    const char *problem = dfs_read(image->arena, buffer_slice(image), catalogue);
    if (problem)
        return problem;
    if (dfs_find(catalogue, file))
        return "the disc already has a file of that name";
    if (catalogue->count == DFS_MOST_FILES)
        return text_format(image->arena,
                           "the disc already has %d files, which is all that DFS allows",
                           DFS_MOST_FILES);
    return NULL;
}

static const char *too_full(Arena *arena, size_t excess)
{
    return text_format(arena, "the disc is too full for it by %zu byte%s", excess, plural(excess));
}

const char *dfs_append(Buffer *image, const DfsFile *file)
{
    DfsCatalogue catalogue;
    const char *problem = prepare_entry(image, file, &catalogue);
    if (problem)
        return problem;
    size_t capacity = (size_t)catalogue.sectors * DFS_SECTOR;
    size_t end = image->size + file->contents.size;
    if (end > capacity)
        return too_full(image->arena, end - capacity);
    insert_entry((uint8_t *)image->data, 0, file, sectors_for(image->size));
    buffer_add(image, file->contents);
    buffer_extend(image, (size_t)sectors_for(end) * DFS_SECTOR - end);
    return NULL;
}

static bool is_free(const DfsCatalogue *catalogue, unsigned start, unsigned end)
{
    for (const DfsFile *file = catalogue->files; file < catalogue->files + catalogue->count; file++)
        if (start < end_of(file) && file->sector < end)
            return false;
    return start >= CATALOGUE_SECTORS && end <= catalogue->sectors;
}

// The first sector of a place for the file, or 0.
static unsigned find_room(const DfsCatalogue *catalogue, const DfsFile *file)
{
    unsigned size = sectors_for(file->contents.size);
    unsigned preferred[] = {file->sector, end_of_files(catalogue)};
    for (size_t i = 0; i < COUNT(preferred); i++)
        if (is_free(catalogue, preferred[i], preferred[i] + size))
            return preferred[i];
    for (unsigned start = CATALOGUE_SECTORS; start < catalogue->sectors; start++)
        if (is_free(catalogue, start, start + size))
            return start;
    return 0;
}

static const char *explain_no_room(Arena *arena, const DfsCatalogue *catalogue, size_t size)
{
    size_t room = 0;
    for (unsigned sector = 0; sector < catalogue->sectors; sector++)
        room += is_free(catalogue, sector, sector + 1) ? DFS_SECTOR : 0;
    if (size > room)
        return too_full(arena, size - room);
    return "the disc's free space is in pieces too small for it; unpack it and pack it again";
}

const char *dfs_insert(Buffer *image, const DfsFile *file)
{
    DfsCatalogue catalogue;
    const char *problem = prepare_entry(image, file, &catalogue);
    if (problem)
        return problem;
    unsigned sector = find_room(&catalogue, file);
    if (!sector)
        return explain_no_room(image->arena, &catalogue, file->contents.size);

    size_t index = 0;
    while (index < catalogue.count && catalogue.files[index].sector > sector)
        index++;
    insert_entry((uint8_t *)image->data, index, file, sector);
    size_t start = (size_t)sector * DFS_SECTOR;
    size_t end = start + (size_t)sectors_for(file->contents.size) * DFS_SECTOR;
    buffer_extend(image, end - MIN(end, image->size));
    memset(image->data + start, 0, end - start);
    memcpy(image->data + start, file->contents.data, file->contents.size);
    return NULL;
}

void dfs_remove(Buffer *image, const DfsCatalogue *catalogue, const DfsFile *file)
{
    uint8_t *bytes = (uint8_t *)image->data;
    size_t index = (size_t)(file - catalogue->files);
    size_t later = (catalogue->count - index - 1) * ENTRY;
    for (size_t sector = 0; sector < CATALOGUE_SECTORS; sector++) {
        uint8_t *entry = bytes + sector * DFS_SECTOR + (index + 1) * ENTRY;
        memmove(entry, entry + ENTRY, later);
        memset(entry + later, 0, ENTRY);
    }
    bytes[ENTRY_BYTES] -= ENTRY;

    // The contents go too, so that a shared image does not give them away, unless another entry
    // names the same sectors.
    DfsCatalogue others = *catalogue;
    others.files[index] = others.files[--others.count];
    if (file->contents.size && is_free(&others, file->sector, end_of(file)))
        memset(bytes + (size_t)file->sector * DFS_SECTOR, 0, file->contents.size);
}
