// "lave image": looks into images and edits them.
#include "tools/tools.h"

#include "base/hash.h"
#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "image/edit.h"
#include "image/ines.h"
#include "image/inf.h"
#include "tools/image_host.h"

typedef struct {
    Job *job;
    const char *path;
    Container image;
    Strings operands; // those after the image
    const char *folder;
    bool replace;
} Request;

// Names come from the image, and must not put control codes on the terminal.
static const char *printable(const Request *request, const char *text)
{
    return inf_escape(request->job->arena, text, "");
}

static const Member *find_member(const Request *request, const char *name, unsigned side)
{
    vec_each (member, &request->image.members)
        if (member_is_named(member, name, side))
            return member;
    return NULL;
}

// Takes the name as it is, or as the listing shows it.
static const Member *need_member(const Request *request, const char *wanted)
{
    Arena *arena = request->job->arena;
    const char *name = wanted;
    unsigned side = member_take_side(&name, 0);
    const Member *found = find_member(request, name, side);
    if (found || (found = find_member(request, inf_unescape(arena, slice_of(name)), side)))
        return found;
    Suggestion suggestion = {.word = wanted};
    vec_each (member, &request->image.members)
        suggestion_offer(&suggestion, short_name(member_full_name(arena, member)));
    report_error(request->job->diagnostics, IN_FILE(request->path), "there is no '%s' in it%s",
                 wanted, suggestion_text(arena, &suggestion));
    return NULL;
}

static void warn_of_flaws(const Request *request)
{
    Job *job = request->job;
    const Container *image = &request->image;
    if (image->unread)
        report_warning(job->diagnostics, IN_FILE(request->path),
                       "%zu byte%s of this tape cannot be read as files: damaged, or meant for a "
                       "custom loader",
                       image->unread, plural(image->unread));
    const char *problem = image->kind == CONTAINER_INES ? ines_check(job->arena, image->bytes) : 0;
    if (problem)
        report_warning(job->diagnostics, IN_FILE(request->path), "%s", problem);
}

// ls

static void list_disc_heading(const Request *request, unsigned side)
{
    static const char *const boot_options[] = {"none", "LOAD", "RUN", "EXEC"};
    Volume volume = request->image.volumes[side];
    size_t used = 2;
    vec_each (file, &request->image.members)
        if (file->side == side)
            used += (file->contents.size + DFS_SECTOR - 1) / DFS_SECTOR;
    buffer_format(&request->job->output,
                  "Drive %u: \"%s\", boot option %u (%s), cycle %u, %zu of %u sectors used\n",
                  side * 2, printable(request, volume.title), volume.boot_option,
                  boot_options[volume.boot_option], volume.cycle, used, volume.sectors);
}

static void list_files(const Request *request, unsigned side)
{
    Buffer *out = &request->job->output;
    if (request->image.kind == CONTAINER_UEF)
        buffer_format(out, "Tape: \"%s\"\n", printable(request, request->image.volumes[0].title));
    else
        list_disc_heading(request, side);
    buffer_text(out, "Name          Load     Exec     Length CRC-32\n");
    vec_each (file, &request->image.members)
        if (file->side == side)
            buffer_format(out, "%-13s %08X %08X %06zX %08x%s\n",
                          printable(request, member_full_name(request->job->arena, file)),
                          file->load, file->exec, file->contents.size, hash_crc32(file->contents),
                          file->locked ? " locked" : "");
}

static void list_cartridge(const Request *request)
{
    Buffer *out = &request->job->output;
    InesHeader header;
    ines_read_header(request->image.bytes, &header);
    buffer_format(out, "Cartridge: mapper %u, %zu KiB of PRG ROM, %zu KiB of CHR ROM\n",
                  header.mapper, header.prg_size >> 10, header.chr_size >> 10);
    buffer_text(out, "Name     Offset Length CRC-32\n");
    vec_each (part, &request->image.members)
        buffer_format(out, "%-8s %06zX %06zX %08x\n", part->name, part->start, part->contents.size,
                      hash_crc32(part->contents));
}

static bool list(Request *request)
{
    if (request->image.kind == CONTAINER_INES)
        list_cartridge(request);
    for (unsigned side = 0; side < DSD_SIDES; side++)
        if (request->image.volumes[side].title)
            list_files(request, side);
    warn_of_flaws(request);
    return true;
}

// get

static bool get(Request *request)
{
    Job *job = request->job;
    Members chosen = {0};
    vec_each (name, &request->operands) {
        const Member *member = need_member(request, *name);
        if (!member)
            return false;
        vec_push(job->arena, &chosen, *member);
    }
    host_unpack(job, &request->image, chosen.count ? &chosen : NULL, request->folder);
    warn_of_flaws(request);
    return job_spares_inputs(job, NULL);
}

// put and rm

static bool put_one(Request *request, const char *operand)
{
    Job *job = request->job;
    Member file;
    bool has_addresses;
    if (!host_read_file(job, operand, 0, &file, &has_addresses))
        return false;
    const Member *old = find_member(request, file.name, file.side);
    if (old && !has_addresses)
        file = (Member){old->name, old->load, old->exec, file.contents, old->locked, old->side};
    const char *problem = old && !request->replace
                              ? "there is already one of that name; --replace overwrites it"
                              : container_put(job->arena, &request->image, old, &file);
    return !problem || report_error(job->diagnostics, IN_FILE(request->path), "cannot put '%s': %s",
                                    member_full_name(job->arena, &file), problem);
}

static bool remove_one(Request *request, const char *name)
{
    const Member *old = need_member(request, name);
    if (!old)
        return false;
    const char *problem = container_remove(request->job->arena, &request->image, old);
    return !problem || report_error(request->job->diagnostics, IN_FILE(request->path),
                                    "cannot remove '%s': %s", name, problem);
}

static bool edit(Request *request, bool (*change)(Request *request, const char *operand))
{
    Job *job = request->job;
    const char *path = vec_last(&job->inputs)->found;
    if (path_has_extension(path, ".gz"))
        return report_error(job->diagnostics, IN_FILE(path), "unzip this tape before editing it");
    vec_each (operand, &request->operands)
        if (!change(request, *operand))
            return false;
    job_write(job, path, request->image.bytes);
    return true;
}

static bool put(Request *request)
{
    return edit(request, put_one);
}

static bool remove_members(Request *request)
{
    return edit(request, remove_one);
}

typedef struct {
    const char *name;
    bool (*act)(Request *request);
    const char *operands; // what must follow the image, if anything
} Action;

static const Action *parse_request(Strings arguments, Request *request)
{
    static const Action actions[] = {
        {"ls", list},
        {"get", get},
        {"put", put, "the files to put in it"},
        {"rm", remove_members, "the files to remove"},
    };
    Diagnostics *diagnostics = request->job->diagnostics;
    const Option options[] = {
        {"-o", .value = &request->folder}, {"--replace", .flag = &request->replace}, {0}};
    Strings words = {0};
    if (!options_parse(diagnostics, arguments, options, &words))
        return NULL;
    const Action *action = NULL;
    for (size_t i = 0; i < COUNT(actions) && words.count >= 2; i++)
        if (text_equal(actions[i].name, words.items[0]))
            action = &actions[i];

    if (!action)
        report_error(diagnostics, NOWHERE, "expected ls, get, put or rm, and then an image");
    else if (action->operands && words.count == 2)
        report_error(diagnostics, NOWHERE, "after the image, name %s", action->operands);
    else if (action->act == list && words.count > 2)
        report_error(diagnostics, NOWHERE, "unexpected '%s'; ls takes one image", words.items[2]);
    else if (action->act == get && (!request->folder || !request->folder[0]))
        report_error(diagnostics, NOWHERE, "name the folder to write to with -o");
    else if (action->act != get && request->folder)
        report_error(diagnostics, NOWHERE, "only get takes -o");
    else if (action->act != put && request->replace)
        report_error(diagnostics, NOWHERE, "only put takes --replace");
    else {
        request->path = words.items[1];
        request->operands = strings_from(words, 2);
        return action;
    }
    return NULL;
}

static Status run(Job *job, Strings arguments)
{
    Request request = {job};
    const Action *action = parse_request(arguments, &request);
    if (!action)
        return STATUS_USAGE;
    bool done = host_read_image(job, request.path, &request.image) && action->act(&request);
    return done ? STATUS_OK : STATUS_ERROR;
}

const Tool image_tool = {
    .name = "image",
    .summary = "List, extract, add or remove the files of an image",
    .help =
        "usage: lave image ls IMAGE\n"
        "       lave image get IMAGE [NAME...] -o DIR\n"
        "       lave image put IMAGE FILE... [--replace]\n"
        "       lave image rm IMAGE NAME...\n"
        "\n"
        "Works on .ssd, .dsd, .uef and .nes images. Addresses go to and come from FILE.inf, and\n"
        "put also takes FILE=NAME,LOAD,EXEC. A name on the second side of a disc starts ':2.'.\n"
        "'lave pack' puts a whole unpacked image back together.\n"
        "\n"
        "  -o DIR           the folder that get writes to\n"
        "  --replace        let put overwrite a file of the same name\n"
        "\n"
        "examples:\n"
        "  lave image get game.ssd -o files\n"
        "  lave image put game.ssd level.bin=D.LEVEL2,3000\n"
        "  lave image put game.nes tiles.bin=chr0 --replace\n",
    .run = run,
};
