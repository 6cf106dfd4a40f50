// "lave pack": a new image from files.
#include "tools/tools.h"

#include "base/options.h"
#include "image/edit.h"
#include "tools/image_host.h"

typedef struct {
    const char *output;
    Strings operands[DSD_SIDES];
    const char *title;
    const char *boot_option;
    const char *cycle;
    const char *tracks;
} PackOptions;

static bool parse_options(Job *job, Strings arguments, PackOptions *options)
{
    const Option table[] = {
        {"-o", .value = &options->output},
        {"--title", .value = &options->title},
        {"--opt", .value = &options->boot_option},
        {"--cycle", .value = &options->cycle},
        {"--tracks", .value = &options->tracks},
        {"--drive2", .values = &options->operands[1]},
        {0},
    };
    if (!options_parse(job->diagnostics, arguments, table, &options->operands[0]))
        return false;
    if (!options->output)
        return report_error(job->diagnostics, NOWHERE, "name the image to write with -o");
    ContainerKind kind = container_kind_by_name(options->output);
    if (kind == CONTAINER_NONE)
        return report_error(job->diagnostics, NOWHERE,
                            "'%s' should end in .ssd, .dsd, .uef or .nes", options->output);
    if (!options->operands[0].count && !options->operands[1].count)
        return report_error(job->diagnostics, NOWHERE, "name the files to pack");
    bool has_disc_options = options->boot_option || options->cycle || options->tracks;
    if ((kind == CONTAINER_UEF && has_disc_options) ||
        (kind == CONTAINER_INES && (has_disc_options || options->title)))
        return report_error(job->diagnostics, NOWHERE, "a disc's options do not apply to '%s'",
                            options->output);
    return true;
}

static bool set_number(Job *job, const char *flag, const char *text, unsigned most,
                       unsigned *number)
{
    return !text || (options_number(text, number) && *number <= most) ||
           report_error(job->diagnostics, NOWHERE, "%s takes a number from 0 to %u, not '%s'", flag,
                        most, text);
}

// Options win over what an unpacked folder says.
static bool apply_options(Job *job, const PackOptions *options, Volume volumes[DSD_SIDES])
{
    if (options->title)
        volumes[0].title = options->title;
    if (options->tracks) {
        bool is_short = text_equal(options->tracks, "40");
        if (!is_short && !text_equal(options->tracks, "80"))
            return report_error(job->diagnostics, NOWHERE, "--tracks takes 40 or 80, not '%s'",
                                options->tracks);
        volumes[0].sectors = volumes[1].sectors = is_short ? DFS_SECTORS / 2 : DFS_SECTORS;
    }
    return set_number(job, "--opt", options->boot_option, 3, &volumes[0].boot_option) &&
           set_number(job, "--cycle", options->cycle, 255, &volumes[0].cycle);
}

static Status run(Job *job, Strings arguments)
{
    PackOptions options = {0};
    if (!parse_options(job, arguments, &options))
        return STATUS_USAGE;
    Container image = {container_kind_by_name(options.output)};
    for (unsigned side = 0; side < DSD_SIDES; side++)
        if (!host_gather(job, options.operands[side], side, &image, options.output))
            return STATUS_ERROR;
    if (!apply_options(job, &options, image.volumes))
        return STATUS_USAGE;

    const Member *culprit;
    const char *problem = container_build(job->arena, &image, &culprit);
    if (problem) {
        report_error(job->diagnostics, IN_FILE(options.output), "cannot pack %s: %s",
                     culprit
                         ? text_format(job->arena, "'%s'", member_full_name(job->arena, culprit))
                         : "this image",
                     problem);
        return STATUS_ERROR;
    }
    job_write(job, options.output, image.bytes);
    return STATUS_OK;
}

const Tool pack_tool = {
    .name = "pack",
    .summary = "Make a disc, tape or cartridge image from files",
    .help =
        "usage: lave pack -o IMAGE [OPTION...] FILE...\n"
        "\n"
        "Makes an .ssd, .dsd, .uef or .nes image, by its extension, with the files in the order\n"
        "given. A file's name and addresses come from FILE.inf, or from FILE=NAME,LOAD,EXEC in\n"
        "hexadecimal. A folder, disc or tape stands for the files in it. A cartridge is its files\n"
        "joined, header first, and must agree with that header.\n"
        "\n"
        "  -o IMAGE         the image to write\n"
        "  --title TEXT     the disc's title, or the tape's origin text\n"
        "  --opt N          the boot option: 0 none, 1 *LOAD, 2 *RUN, 3 *EXEC !BOOT\n"
        "  --cycle N        the disc's cycle number\n"
        "  --tracks N       40 or 80 (the default)\n"
        "  --drive2 FILE    put this on the second side of a .dsd; repeatable\n"
        "\n"
        "examples:\n"
        "  lave pack -o game.ssd --opt 3 boot.txt='!BOOT' game.bin=GAME,1900,1923\n"
        "  lave pack -o game.uef game.ssd\n"
        "  lave pack -o game.nes header.bin prg.bin chr.bin\n",
    .run = run,
    .touches_outputs = true,
};
