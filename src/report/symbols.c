// Symbol files. Banks share addresses, so the NES formats place each label in the ROM itself.
#include "report/report.h"

#include "base/path.h"
#include "image/ines.h"
#include "program/listing.h"
#include "program/names.h"

#include <string.h>

enum { INTERNAL_RAM_SIZE = 0x800, CARTRIDGE_RAM = 0x6000, ROM_START = 0x8000, HAS_BATTERY = 0x02 };

typedef struct {
    Build *build;
    Products products;
    const FileCheck *cartridge; // null if the build makes none
    InesHeader header;
    Buffer mesen;
    VEC(Buffer) banks; // FCEUX has a file for each, and one for RAM
    Buffer ram;
    Table taken; // names and places, each of which may have one label
} Writer;

static bool claim(Writer *writer, const char *key)
{
    return names_claim(writer->build->arena, &writer->taken, key);
}

static const char *portable_name(const Writer *writer, Table *taken, const Symbol *label)
{
    return names_portable(writer->build->arena, taken,
                          label->is_global || !label->path ? label->name : label->path + 1);
}

static void add_product(Writer *writer, const char *name, const char *extension, const Buffer *text)
{
    Arena *arena = writer->build->arena;
    vec_push(arena, &writer->products,
             (Product){text_format(arena, "%s%s", name, extension), buffer_slice(text)});
}

// Addresses alone: for VICE and b2, and in BeebAsm's form for BeebEm and b-em.
static void write_plain_files(Writer *writer, const Program *program)
{
    Arena *arena = writer->build->arena;
    Table taken = {0};
    Buffer vice = buffer_new(arena);
    vec_each (symbol, &program->symbols)
        if ((*symbol)->is_label && (*symbol)->value < MEMORY_SIZE)
            buffer_format(&vice, "al %06X .%s\n", (unsigned)(*symbol)->value,
                          portable_name(writer, &taken, *symbol));
    if (!vice.size)
        return;
    Buffer beebasm = buffer_new(arena);
    listing_write_labels(program, true, false, &beebasm);
    const char *stem = path_stem(arena, program->sources.files.items[0]->name);
    const char *name = text_format(arena, "symbols/%s", stem);
    for (size_t number = 2; !claim(writer, name); number++)
        name = text_format(arena, "symbols/%s-%zu", stem, number);
    add_product(writer, name, ".lbl", &vice);
    add_product(writer, name, ".labels", &beebasm);
}

// Where each saved range lies in PRG ROM, or PTRDIFF_MIN. Ranges with the same bytes are taken in
// order.
static ptrdiff_t *find_ranges(const Writer *writer, const Program *program)
{
    Build *build = writer->build;
    Slice image = writer->cartridge->contents;
    const char *prg = image.data + INES_HEADER + writer->header.trainer_size;
    const char *next = image.data;
    ptrdiff_t *offsets = NEW_ARRAY(build->arena, ptrdiff_t, program->saves.count);
    for (size_t i = 0; i < program->saves.count; i++) {
        const File *file = workspace_find(
            &build->workspace, workspace_clean(&build->workspace, program->saves.items[i].name),
            SIZE_MAX);
        Slice bytes = file ? file->contents : SLICE("");
        const char *found =
            memmem(next, (size_t)(image.data + image.size - next), bytes.data, bytes.size);
        found = found ? found : memmem(image.data, image.size, bytes.data, bytes.size);
        offsets[i] = found && bytes.size ? found - prg : PTRDIFF_MIN;
        next = found ? found + bytes.size : next;
    }
    return offsets;
}

// The label's offset in PRG ROM, or a negative number.
static ptrdiff_t rom_offset(const Program *program, const ptrdiff_t *offsets, const Symbol *label)
{
    uint32_t address = (uint32_t)label->value;
    for (size_t i = 0; i < program->saves.count; i++) {
        const SavedRange *range = &program->saves.items[i];
        if (offsets[i] != PTRDIFF_MIN && address - range->start < range->size &&
            program->regions.items[range->regions - 1].clears ==
                program->regions.items[label->region].clears)
            return offsets[i] + (address - range->start);
    }
    return -1;
}

static void add_cartridge_label(Writer *writer, const Symbol *label, ptrdiff_t offset)
{
    Arena *arena = writer->build->arena;
    unsigned address = (unsigned)label->value;
    bool in_rom = offset >= 0 && (size_t)offset < writer->header.prg_size;
    bool has_battery = writer->cartridge->contents.data[6] & HAS_BATTERY;
    const char *place = NULL;
    if (in_rom)
        place = text_format(arena, "P:%04zX", (size_t)offset);
    else if (address < INTERNAL_RAM_SIZE)
        place = text_format(arena, "R:%04X", address);
    else if (address < CARTRIDGE_RAM)
        place = text_format(arena, "G:%04X", address);
    else if (address < ROM_START)
        place = text_format(arena, "%c:%04X", has_battery ? 'S' : 'W', address - CARTRIDGE_RAM);
    if (!place || !claim(writer, place))
        return;
    const char *name = portable_name(writer, &writer->taken, label);
    buffer_format(&writer->mesen, "%s:%s\n", place, name);
    buffer_format(in_rom ? &writer->banks.items[offset / INES_PRG_BANK] : &writer->ram,
                  "$%04X#%s#\n", address, name);
}

static void add_cartridge_labels(Writer *writer, const Program *program)
{
    const ptrdiff_t *offsets = find_ranges(writer, program);
    vec_each (symbol, &program->symbols)
        if ((*symbol)->is_label && program->regions.items[(*symbol)->region].position)
            add_cartridge_label(writer, *symbol, rom_offset(program, offsets, *symbol));
}

// Both emulators look for their files beside the ROM.
static void add_cartridge_files(Writer *writer)
{
    Arena *arena = writer->build->arena;
    const char *name = path_name(writer->cartridge->path);
    add_product(writer, path_stem(arena, name), ".mlb", &writer->mesen);
    add_product(writer, name, ".ram.nl", &writer->ram);
    for (size_t i = 0; i < writer->banks.count; i++)
        add_product(writer, name, text_format(arena, ".%zX.nl", i), &writer->banks.items[i]);
}

Products report_symbols(Build *build)
{
    Arena *arena = build->arena;
    Writer writer = {build, .mesen = buffer_new(arena), .ram = buffer_new(arena)};
    vec_each (check, &build->checks)
        if (!writer.cartridge && path_has_extension((*check)->path, ".nes") &&
            ines_read_header((*check)->contents, &writer.header))
            writer.cartridge = *check;
    while (writer.banks.count * INES_PRG_BANK < writer.header.prg_size)
        vec_push(arena, &writer.banks, buffer_new(arena));
    vec_each (run, &build->runs) {
        const Program *program = build_program(build, run, DETAIL_STATEMENTS);
        if (!program || !program->sources.files.count)
            continue;
        write_plain_files(&writer, program);
        if (writer.cartridge)
            add_cartridge_labels(&writer, program);
    }
    warn_if_nothing_assembled(build);
    if (writer.cartridge)
        add_cartridge_files(&writer);
    return writer.products;
}
