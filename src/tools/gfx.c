// lave gfx: NES and BBC graphics to and from PNG.

#include "base/options.h"
#include "base/path.h"
#include "gfx/convert.h"
#include "tools/tools.h"

#include <string.h>

// The command line, as it was typed.
typedef struct {
    bool importing;
    const char *format;
    const char *png;
    const char *places[PART_COUNT];
    const char *palettes[MAX_LAYERS];
    bool packed;
    bool blank_zero;
    const char *size;
    const char *tiles;
    const char *first;
} Request;

static bool parse_request(Diagnostics *diagnostics, Strings arguments, Request *request)
{
    const char *output = NULL;
    const Option options[] = {
        {"-o", .value = &output},
        {"--packed", .flag = &request->packed},
        {"--palette", .value = &request->palettes[0]},
        {"--sprite-palette", .value = &request->palettes[1]},
        {"--sprites", .value = &request->places[PART_SPRITES]},
        {"--map", .value = &request->places[PART_MAP]},
        {"--attributes", .value = &request->places[PART_ATTRIBUTES]},
        {"--size", .value = &request->size},
        {"--tiles", .value = &request->tiles},
        {"--first", .value = &request->first},
        {"--blank-zero", .flag = &request->blank_zero},
        {0},
    };
    Strings words = {0};
    if (!options_parse(diagnostics, arguments, options, &words))
        return false;
    const char *action = words.count ? words.items[0] : "";
    request->importing = text_equal(action, "import");
    if (!request->importing && !text_equal(action, "export"))
        return report_error(diagnostics, NOWHERE, "expected 'export' or 'import'");
    if (words.count != 3 || !output)
        return report_error(diagnostics, NOWHERE, "expected %s FORMAT %s", action,
                            request->importing ? "PICTURE.png -o PLACE" : "PLACE -o PICTURE.png");
    if (!request->importing && !path_has_extension(output, ".png"))
        return report_error(diagnostics, NOWHERE, "export writes a PNG, so '%s' must end in .png",
                            output);

    request->format = words.items[1];
    request->png = request->importing ? words.items[2] : output;
    request->places[PART_PATTERNS] = request->importing ? output : words.items[2];
    return true;
}

// Leaves the number alone if the text is null.
static bool parse_number(Diagnostics *diagnostics, const char *option, const char *text,
                         unsigned least, unsigned most, unsigned *number)
{
    return !text || (options_number(text, number) && *number >= least && *number <= most) ||
           report_error(diagnostics, NOWHERE, "'%s' in %s is not a number from %u to %u", text,
                        option, least, most);
}

// WIDTH or WIDTHxHEIGHT
static bool parse_size(Diagnostics *diagnostics, const char *size, Storage *storage)
{
    const Format *format = storage->format;
    if (format->height) {
        storage->width = format->width;
        storage->height = format->height;
    }
    if (!size)
        return true;
    size_t length = strcspn(size, "xX");
    const char *width = slice_string(diagnostics->arena, (Slice){size, length});
    const char *height = size[length] ? size + length + 1 : NULL;
    return parse_number(diagnostics, "--size", width, 1, MAX_PICTURE_SIDE, &storage->width) &&
           parse_number(diagnostics, "--size", height, 1, MAX_PICTURE_SIDE, &storage->height) &&
           art_check_size(diagnostics, NOWHERE, format, storage->width,
                          storage->height ? storage->height : TILE_HEIGHT);
}

// An option that would have no effect is a mistake.
static bool check_options(Diagnostics *diagnostics, const Request *request, const Storage *storage)
{
    const Format *format = storage->format;
    const Place *places = storage->places;
    const char *problem = NULL;
    if (format->layer_count == 1 && (request->places[PART_SPRITES] || request->palettes[1]))
        problem = "--sprites and --sprite-palette are for formats with two layers";
    else if (request->places[PART_ATTRIBUTES] && !format_has_nes_background(format))
        problem = "--attributes is for NES backgrounds";
    else if (format->height && (request->places[PART_MAP] || request->tiles))
        problem = "--map and --tiles are not for formats of a fixed size";
    else if ((request->first || request->blank_zero) && !request->places[PART_MAP])
        problem = "--first and --blank-zero go with --map";
    else if (request->importing && request->size)
        problem = "--size is for export: on import, the picture sets the size";
    for (Part part = 0; request->importing && part < PART_COUNT; part++)
        if (places[part].path && places[part].inside != places->inside)
            problem = "give every output as FILE@LABEL or FILE@OFFSET, or none of them";
    return !problem || report_error(diagnostics, NOWHERE, "%s", problem);
}

static bool describe_storage(Diagnostics *diagnostics, const Request *request, Storage *storage)
{
    storage->format = format_find(diagnostics, request->format);
    if (!storage->format)
        return false;
    storage->packed = request->packed || storage->format->height;
    storage->zero_is_blank = request->blank_zero;
    for (Part part = 0; part < PART_COUNT; part++)
        storage->places[part] = place_parse(diagnostics->arena, request->places[part]);
    return check_options(diagnostics, request, storage) &&
           parse_size(diagnostics, request->size, storage) &&
           parse_number(diagnostics, "--first", request->first, 0, PATTERN_TABLE_SIZE - 1,
                        &storage->first_name) &&
           parse_number(diagnostics, "--tiles", request->tiles, 1,
                        request->places[PART_MAP] ? PATTERN_TABLE_SIZE - storage->first_name
                                                  : MAX_PIXELS,
                        &storage->tile_count);
}

// A list of colours has no dot or @, so anything that does is a place.
static Status load_palettes(Files *files, const char *text, size_t layer, Storage *storage)
{
    Diagnostics *diagnostics = files->diagnostics;
    const LayerFormat *format = &storage->format->layers[layer];
    Palettes *palettes = &storage->palettes[layer];
    palettes->size = layout_inks(format->layout);
    // Without attributes, only a sheet of patterns can leave the choice to the program.
    bool can_choose = storage_has(storage, PART_ATTRIBUTES)
                          ? layer == 0
                          : format->layout == NES_PATTERNS && storage->format->layer_count == 1 &&
                                !storage->format->height;
    unsigned most = can_choose ? MAX_PALETTES : 1;
    text = text ? text : format->palette;
    if (!strpbrk(text, ".@"))
        return palettes_parse(diagnostics, text, most, palettes) ? STATUS_OK : STATUS_USAGE;

    Place place = place_parse(diagnostics->arena, text);
    PlaceData data;
    bool loaded = place_read(files, &place, &data) &&
                  palettes_from_bytes(diagnostics, data.location, data.bytes, most, palettes);
    return loaded ? STATUS_OK : STATUS_ERROR;
}

// A name typed in the wrong case still finds its file, and an edit must go back to that file.
static const char *found_path(const Job *job, const char *path)
{
    vec_each (input, &job->inputs)
        if (input->found && text_equal(input->path, path))
            return input->found;
    return path;
}

static Status run(Job *job, Strings arguments)
{
    Request request = {0};
    Storage storage = {0};
    if (!parse_request(job->diagnostics, arguments, &request) ||
        !describe_storage(job->diagnostics, &request, &storage))
        return STATUS_USAGE;

    Files files = {job->diagnostics, job_reader(job), {0}};
    for (size_t layer = 0; layer < storage.format->layer_count; layer++) {
        Status status = load_palettes(&files, request.palettes[layer], layer, &storage);
        if (status != STATUS_OK)
            return status;
    }
    if (!(request.importing ? convert_from_png(&files, storage, request.png)
                            : convert_to_png(&files, &storage, request.png)))
        return STATUS_ERROR;
    vec_each (file, &files.written)
        job_write(job, found_path(job, file->path), file->contents);
    return STATUS_OK;
}

const Tool gfx_tool = {
    .name = "gfx",
    .summary = "Convert NES and BBC graphics to and from PNG",
    .help =
        "usage: lave gfx export FORMAT PLACE -o PICTURE.png [OPTION...]\n"
        "       lave gfx import FORMAT PICTURE.png -o PLACE [OPTION...]\n"
        "\n"
        "A PLACE is a binary FILE, a FILE.asm of EQUB lines, or data inside a file: FILE@OFFSET\n"
        "in a binary and FILE@LABEL in source. Import replaces just that data.\n"
        "\n"
        "formats:\n"
        "  nes, nes-sprites       16-byte patterns; in sprites, colour 0 is transparent\n"
        "  nes-planes, nes-mono   the two bit planes one after the other; a single plane\n"
        "  nes-layers             a background with sprites over it\n"
        "  elite-system, elite-commander, elite-head, elite-face   NES Elite's pictures\n"
        "  mode0 to mode6         BBC Micro screen memory\n"
        "\n"
        "  --palette COLOURS      such as 0F,00,10,30 or black,red,FF8000,cyan, or a PLACE\n"
        "  --sprite-palette COLOURS   the same, for a second layer\n"
        "  --packed               use NES Elite's run-length packing\n"
        "  --sprites PLACE        the second layer, if it does not follow the first\n"
        "  --map PLACE            a byte for each tile, so that equal tiles share a pattern\n"
        "  --first N              the map's number for the first pattern\n"
        "  --blank-zero           0 in the map is a blank tile, and not a pattern\n"
        "  --attributes PLACE     a palette number for each 16 x 16 area\n"
        "  --size WIDTH[xHEIGHT]  the size to export, in pixels\n"
        "  --tiles N              how many patterns the data has\n"
        "\n"
        "examples:\n"
        "  lave gfx export elite-face elite-source-bank-4.asm@faceImage0 -o face.png\n"
        "  lave gfx import elite-face face.png -o elite-source-bank-4.asm@faceImage0\n"
        "  lave gfx import mode1 title.png -o title.bin --palette black,yellow,red,cyan\n",
    .run = run,
};
