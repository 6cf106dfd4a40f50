#include "export/disc.h"

enum { ENTRY = 8 };

#define CONFIG                                                                                     \
    "MEMORY {\n    DISC: start = 0, size = $40000, file = %O;\n}\n"                                \
    "SEGMENTS {\n    CODE: load = DISC;\n}\n"

const Slice export_disc_config = {CONFIG, sizeof CONFIG - 1};

static void write_row(Buffer *out, Slice image, size_t offset, size_t size)
{
    buffer_text(out, "    .byte ");
    for (size_t i = 0; i < size; i++)
        buffer_format(out, i ? ", $%02X" : "$%02X", slice_bytes(image)[offset + i]);
}

static void write_names(Buffer *out, Slice image, const DfsCatalogue *catalogue)
{
    buffer_text(out, "; Sector 0: the start of the title, then each file's name and directory\n");
    for (size_t i = 0; i <= catalogue->count; i++) {
        write_row(out, image, i * ENTRY, ENTRY);
        buffer_text(out, " ; ");
        for (const char *c = image.data + i * ENTRY; c < image.data + (i + 1) * ENTRY; c++)
            buffer_byte(out, *c >= ' ' && *c <= '~' ? (uint8_t)*c : '.');
        buffer_byte(out, '\n');
    }
    buffer_text(out, "    end_sector\n\n");
}

static void write_details(Buffer *out, Slice image, const DfsCatalogue *catalogue)
{
    buffer_text(
        out, "; Sector 1: the rest of the title, the disc's options, then each file's details\n");
    write_row(out, image, DFS_SECTOR, ENTRY);
    buffer_byte(out, '\n');
    for (size_t i = 0; i < catalogue->count; i++)
        buffer_format(out, "    entry $%05X, $%05X, file%zu, file%zu_end\n",
                      catalogue->files[i].load, catalogue->files[i].exec, catalogue->count - i,
                      catalogue->count - i);
    buffer_text(out, "    end_sector\n");
}

Slice export_disc(Arena *arena, Slice image, const DfsCatalogue *catalogue,
                  const char *const *paths)
{
    Buffer out = buffer_new(arena);
    buffer_text(
        &out,
        ".macro end_sector\n"
        "    .res (0 - *) & $FF\n"
        ".endmacro\n\n"
        ".macro entry load, exec, start, finish\n"
        "    .word .loword(load), .loword(exec), .loword(finish - start)\n"
        "    .byte <((^exec << 6) | (^(finish - start) << 4) | (^load << 2) | ^start), >start\n"
        ".endmacro\n\n"
        "    .org 0\n\n");
    write_names(&out, image, catalogue);
    write_details(&out, image, catalogue);
    for (size_t i = catalogue->count; i--;)
        buffer_format(&out, "\nfile%zu:\n    .incbin \"%s\"\nfile%zu_end:\n    end_sector\n",
                      catalogue->count - i, paths[i], catalogue->count - i);
    return buffer_slice(&out);
}
