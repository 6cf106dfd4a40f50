// "lave patch": makes and applies binary patches.
#include "tools/tools.h"

#include "base/hash.h"
#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "patch/bps.h"
#include "patch/ips.h"

typedef struct {
    const char *name;
    const char *extension;
    size_t largest_file;
    bool (*has_header)(Slice patch);
    Slice (*make)(Arena *arena, Slice source, Slice target);
    const char *(*apply)(Arena *arena, Slice patch, Slice source, Slice *target);
} Format;

static const Format formats[] = {
    {"BPS", ".bps", BPS_LARGEST_FILE, bps_has_header, bps_make, bps_apply},
    {"IPS", ".ips", IPS_LARGEST_FILE, ips_has_header, ips_make, ips_apply},
};

typedef struct {
    bool is_make;
    const char *inputs[2];
    const char *output;
    const Format *format; // of the patch to make
    bool checks_base;
    uint32_t base_crc;
} PatchOptions;

static bool make(Job *job, const PatchOptions *options)
{
    const Format *format = options->format;
    Slice files[2];
    for (size_t i = 0; i < COUNT(files); i++) {
        if (!job_read(job, options->inputs[i], &files[i]))
            return false;
        if (files[i].size > format->largest_file)
            return report_error(job->diagnostics, IN_FILE(options->inputs[i]),
                                "it is too large for %s, which takes %zu bytes", format->name,
                                format->largest_file);
    }
    if (slice_equal(files[0], files[1]))
        report_warning(job->diagnostics, NOWHERE, "'%s' and '%s' are the same", options->inputs[0],
                       options->inputs[1]);
    Slice patch = format->make(job->arena, files[0], files[1]);
    job_write(job, options->output, patch);
    buffer_format(&job->output, "%s: %zu bytes, for a base with CRC-32 %08x\n", options->output,
                  patch.size, hash_crc32(files[0]));
    return true;
}

static const char *check_base(Arena *arena, const PatchOptions *options, Slice base)
{
    if (!options->checks_base || options->base_crc == hash_crc32(base))
        return NULL;
    return text_format(arena, "its CRC-32 is %08x, not %08x", hash_crc32(base), options->base_crc);
}

static bool apply(Job *job, const PatchOptions *options)
{
    Slice patch;
    Slice base;
    if (!job_read(job, options->inputs[0], &patch) || !job_read(job, options->inputs[1], &base))
        return false;
    const Format *format = formats;
    while (format < formats + COUNT(formats) && !format->has_header(patch))
        format++;
    if (format == formats + COUNT(formats))
        return report_error(job->diagnostics, IN_FILE(options->inputs[0]),
                            "this is not a BPS or IPS patch%s",
                            bps_has_header(base) || ips_has_header(base)
                                ? "; name the patch first, then the file to apply it to"
                                : "");
    Slice result = {0};
    const char *problem = check_base(job->arena, options, base);
    if (problem || (problem = format->apply(job->arena, patch, base, &result)))
        return report_error(job->diagnostics, IN_FILE(options->inputs[1]), "cannot apply '%s': %s",
                            options->inputs[0], problem);
    if (slice_equal(result, base))
        report_warning(job->diagnostics, IN_FILE(options->inputs[1]),
                       "the patch changes nothing; is it already applied?");
    job_write(job, options->output, result);
    return true;
}

static bool parse_options(Job *job, Strings arguments, PatchOptions *options)
{
    const char *crc = NULL;
    const Option table[] = {{"-o", .value = &options->output}, {"--crc", .value = &crc}, {0}};
    Strings words = {0};
    if (!options_parse(job->diagnostics, arguments, table, &words))
        return false;
    options->is_make = words.count && text_equal(words.items[0], "make");
    if (words.count != 3 || !(options->is_make || text_equal(words.items[0], "apply")))
        return report_error(job->diagnostics, NOWHERE, "expected make OLD NEW, or apply PATCH OLD");
    options->inputs[0] = words.items[1];
    options->inputs[1] = words.items[2];
    if (!options->output)
        return report_error(job->diagnostics, NOWHERE, "name the file to write with -o");
    for (size_t i = 0; i < COUNT(formats); i++)
        if (path_has_extension(options->output, formats[i].extension))
            options->format = &formats[i];
    if (options->is_make && !options->format)
        return report_error(job->diagnostics, NOWHERE, "'%s' should end in .bps or .ips",
                            options->output);
    if (crc && options->is_make)
        return report_error(job->diagnostics, NOWHERE, "only apply takes --crc");
    options->checks_base = crc;
    return !crc || options_number(text_format(job->arena, "&%s", crc), &options->base_crc) ||
           report_error(job->diagnostics, NOWHERE, "--crc takes 8 hexadecimal digits, not '%s'",
                        crc);
}

static Status run(Job *job, Strings arguments)
{
    PatchOptions options = {0};
    if (!parse_options(job, arguments, &options))
        return STATUS_USAGE;
    // A patch cannot be undone, so even the base is kept.
    if ((options.is_make ? make : apply)(job, &options) && job_spares_inputs(job, NULL))
        return STATUS_OK;
    job->output = buffer_new(job->arena);
    return STATUS_ERROR;
}

const Tool patch_tool = {
    .name = "patch",
    .summary = "Make or apply a BPS or IPS patch",
    .help = "usage: lave patch make OLD NEW -o PATCH\n"
            "       lave patch apply PATCH OLD -o NEW [--crc HEX]\n"
            "\n"
            "Makes a .bps or .ips patch, by its extension. Prefer BPS: it stays small when code\n"
            "moves, and refuses the wrong base file. IPS cannot tell, unless you give --crc.\n"
            "\n"
            "  -o FILE          the file to write\n"
            "  --crc HEX        refuse a base file that has another CRC-32\n"
            "\n"
            "examples:\n"
            "  lave patch make game.nes modded.nes -o mod.bps\n"
            "  lave patch apply mod.bps game.nes -o modded.nes\n",
    .run = run,
    .touches_outputs = true,
};
