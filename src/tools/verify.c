// "lave verify": says what a file is, or where it differs from another.
#include "tools/tools.h"

#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "image/container.h"
#include "verify/describe.h"
#include "verify/published.h"

enum { MOST_EDITS_SHOWN = 5, MOST_NAMES_SHOWN = 4 };

typedef struct {
    Job *job;
    PublishedList published;
    bool differs;
} Verifier;

// The published files that have these contents, a line each. False if there are none.
static bool identify(const Verifier *verifier, Slice contents, const char *indent)
{
    Job *job = verifier->job;
    const char *digest = NULL;
    size_t count = 0;
    vec_each (row, &verifier->published) {
        if (row->size != contents.size)
            continue;
        digest = digest ? digest : hash_sha256(job->arena, contents);
        if (slice_equal(row->sha256, slice_of(digest)) && count++ < MOST_NAMES_SHOWN)
            buffer_format(&job->output, "%sis %.*s of %.*s, variant %.*s\n", indent,
                          SLICE_ARGS(row->name), SLICE_ARGS(row->repository),
                          SLICE_ARGS(row->variant));
    }
    if (count > MOST_NAMES_SHOWN)
        buffer_format(&job->output, "%sand %zu more published files\n", indent,
                      count - MOST_NAMES_SHOWN);
    return count;
}

static bool read_image(Job *job, const char *path, Slice bytes, Container *image)
{
    return !container_read(job->arena, path, bytes, image);
}

static void identify_file(Verifier *verifier, const char *path, Slice bytes)
{
    Job *job = verifier->job;
    buffer_format(&job->output, "%s: %zu bytes, CRC-32 %08x\n", path, bytes.size,
                  hash_crc32(bytes));
    if (identify(verifier, bytes, "  "))
        return;
    verifier->differs = true;
    buffer_text(&job->output, "  is not a published file\n");
    Container image;
    if (!read_image(job, path, bytes, &image))
        return;
    vec_each (member, &image.members) {
        const char *indent = text_format(job->arena, "  %s ", member_full_name(job->arena, member));
        if (!identify(verifier, member->contents, indent))
            buffer_format(&job->output, "%sis not published\n", indent);
    }
}

static bool describe_difference(Job *job, const char *name, Code built, Code expected)
{
    const Opcodes *opcodes = encoder_opcodes(job->workspace->session->encoder, job->diagnostics);
    if (!opcodes)
        return false;
    const Cell *cells = align_guess_cells(job->arena, built.bytes, opcodes);
    size_t first = first_difference(built.bytes, expected.bytes);
    size_t start = MIN(first, built.bytes.size - (built.bytes.size > 0));
    while (start && first - start < 2 && !(cells[start] & CELL_OPCODE))
        start--;
    bool is_code = start < built.bytes.size && cells[start] & CELL_OPCODE &&
                   start + form_size(cell_form(cells[start])) > first;
    start = is_code ? start : first;
    size_t count = count_differences(built.bytes, expected.bytes);
    buffer_format(&job->output, "  %s: %zu byte%s; first at offset &%04zX: expected %s, found %s\n",
                  name, count, count == 1 ? " differs" : "s differ", first,
                  describe_bytes(job->arena, expected, start, 1, opcodes, is_code),
                  describe_bytes(job->arena, built, start, 1, opcodes, is_code));

    Edits edits = align(job->arena, built.bytes, cells, expected.bytes);
    size_t shown = 0;
    vec_each (edit, &edits)
        if (edit->built_size != edit->expected_size && shown++ < MOST_EDITS_SHOWN)
            buffer_format(&job->output, "    %s at offset &%04zX; what follows moved\n",
                          describe_edit(job->arena, *edit), edit->built);
    if (shown > MOST_EDITS_SHOWN)
        buffer_format(&job->output, "    and %zu more such edits\n", shown - MOST_EDITS_SHOWN);
    return true;
}

// A tape's NAME is a disc's $.NAME.
static const Member *find_member(const Container *image, const Member *like)
{
    vec_each (member, &image->members)
        if (member->side == like->side &&
            text_equal(short_name(member->name), short_name(like->name)))
            return member;
    return NULL;
}

static bool compare_members(Job *job, const Container *built, const Container *expected)
{
    size_t printed = job->output.size;
    vec_each (member, &built->members) {
        const Member *other = find_member(expected, member);
        const char *name = member_full_name(job->arena, member);
        if (!other) {
            buffer_format(&job->output, "  %s: is not in the other image\n", name);
            continue;
        }
        if (member->load != other->load || member->exec != other->exec)
            buffer_format(&job->output,
                          "  %s: loads at &%X and runs at &%X; expected &%X and &%X\n", name,
                          member->load, member->exec, other->load, other->exec);
        if (!slice_equal(member->contents, other->contents) &&
            !describe_difference(job, name, (Code){member->contents, member->load & 0xFFFF},
                                 (Code){other->contents, other->load & 0xFFFF}))
            return false;
    }
    vec_each (member, &expected->members)
        if (!find_member(built, member))
            buffer_format(&job->output, "  %s: is missing\n", member_full_name(job->arena, member));
    if (job->output.size == printed)
        buffer_format(&job->output,
                      "  every file is the same; the images first differ at offset &%zX\n",
                      first_difference(built->bytes, expected->bytes));
    return true;
}

static bool compare_file(Verifier *verifier, const char *path, Slice bytes, const char *against)
{
    Job *job = verifier->job;
    if (os_file_info(workspace_tree_path(job->workspace, against)).kind == FILE_FOLDER)
        against = path_join(job->arena, against, path_name(path));
    Slice expected;
    if (!job_read(job, against, &expected))
        return false;
    bool same = slice_equal(bytes, expected);
    verifier->differs |= !same;
    buffer_format(&job->output, "%s: %s %s\n", path, same ? "is the same as" : "DIFFERS from",
                  against);
    Container built_image;
    Container expected_image;
    if (same)
        return true;
    if (read_image(job, path, bytes, &built_image) &&
        read_image(job, against, expected, &expected_image))
        return compare_members(job, &built_image, &expected_image);
    return describe_difference(job, path_name(path), (Code){bytes, 0}, (Code){expected, 0});
}

static Status run(Job *job, Strings arguments)
{
    const char *against = NULL;
    const Option options[] = {{"--against", .value = &against}, {0}};
    Strings paths = {0};
    if (!options_parse(job->diagnostics, arguments, options, &paths) ||
        !(paths.count || report_error(job->diagnostics, NOWHERE, "name the files to verify")))
        return STATUS_USAGE;
    Verifier verifier = {job, published_list(job->arena, NULL), false};
    vec_each (path, &paths) {
        Slice bytes;
        if (!job_read(job, *path, &bytes) ||
            (against && !compare_file(&verifier, *path, bytes, against)))
            return STATUS_ERROR;
        if (!against)
            identify_file(&verifier, *path, bytes);
    }
    return verifier.differs ? STATUS_MISMATCH : STATUS_OK;
}

const Tool verify_tool = {
    .name = "verify",
    .summary = "Identify a binary or image, or say where it differs from another",
    .help =
        "usage: lave verify FILE... [--against PATH]\n"
        "\n"
        "Names each file that is a published binary or image, and each published file inside an\n"
        "image that is not. Exits 3 if a file is unknown, or differs.\n"
        "\n"
        "  --against PATH   compare with this file, or with the file of the same name in this\n"
        "                   folder; images are compared file by file or bank by bank\n"
        "\n"
        "examples:\n"
        "  lave verify ELITE-pal.NES\n"
        "  lave verify mod.ssd --against elite-cassette-sth.ssd\n",
    .run = run,
};
