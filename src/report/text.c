#include "report/report.h"

#include "base/path.h"

#include <string.h>

// More matching binaries than this share one row.
enum { MOST_MATCHING_ROWS = 12 };

static bool is_checked(const FileCheck *check)
{
    return check->reference != UNCHECKED || check->published != UNCHECKED;
}

static const char *describe(const FileCheck *check)
{
    static const char *const outcomes[3][3] = {
        [UNCHECKED] = {"-", "matches published", "DIFFERS from published"},
        [SAME] = {"matches reference", "matches reference and published",
                  "matches reference; DIFFERS from published"},
        [DIFFERENT] = {"DIFFERS from reference", "matches published; DIFFERS from reference",
                       "DIFFERS from reference and published"},
    };
    return check->file ? outcomes[check->reference][check->published] : "NOT BUILT";
}

static void write_row(Buffer *out, int width, const FileCheck *check)
{
    buffer_format(out, "  %-*s ", width, path_name(check->path));
    if (check->file)
        buffer_format(out, "%7zu  %08x", check->contents.size, hash_crc32(check->contents));
    else
        buffer_format(out, "%7s  %-8s", "-", "-");
    buffer_format(out, "  %s\n", describe(check));
}

static void write_table(const Build *build, Buffer *out)
{
    bool lists_all = build->verdict == VERDICT_NOTHING_TO_CHECK && !build->images.count;
    size_t matching = 0;
    int width = (int)strlen("File");
    vec_each (check, &build->checks) {
        matching += is_checked(*check) && !check_differs(*check) && !(*check)->is_image;
        if (is_checked(*check) || (*check)->is_image || lists_all)
            width = MAX(width, (int)strlen(path_name((*check)->path)));
    }
    bool gathers = matching > MOST_MATCHING_ROWS;
    buffer_format(out, "  %-*s %7s  %-8s  %s\n", width, "File", "Size", "CRC-32", "Result");
    vec_each (check, &build->checks)
        if (!(*check)->is_image &&
            (check_differs(*check) || lists_all || (is_checked(*check) && !gathers)))
            write_row(out, width, *check);
    if (gathers)
        buffer_format(out, "  %-*s  all match\n", width + 18,
                      text_format(out->arena, "%zu binaries", matching));
    vec_each (check, &build->checks)
        if ((*check)->is_image)
            write_row(out, width, *check);
}

static void write_verdict(const Build *build, Buffer *out)
{
    size_t count = 0;
    vec_each (check, &build->checks)
        count += check_differs(*check);
    const char *files =
        text_format(out->arena, "%zu file%s", count, count == 1 ? " differs" : "s differ");
    const char *result =
        build->images.count ? strings_join(out->arena, build->images, " ") : build->folder;
    if (build->is_other_version)
        buffer_text(
            out, "The tree holds another version's image, so the published one does not apply.\n");
    switch (build->verdict) {
    case VERDICT_NOTHING_TO_CHECK:
        buffer_format(out, "Built, with nothing to verify against: %s\n", result);
        break;
    case VERDICT_VERIFIED:
        buffer_format(out, "Verified: %s\n", result);
        break;
    case VERDICT_IMAGE_VERIFIED:
        buffer_format(
            out,
            "Verified: the image equals the published one, though %s from the references: %s\n",
            files, result);
        break;
    case VERDICT_MODDED:
        buffer_format(out, "Modded, %s: %s\n", files, result);
        break;
    case VERDICT_MISMATCH:
        buffer_format(out, "Mismatch: %s, so there is no image. If that is meant, add --modded.\n",
                      files);
        break;
    }
}

void report_text(const Build *build, Buffer *out)
{
    const Project *project = &build->tree->project;
    buffer_text(out, project->source ? project->source : path_name(project->root));
    if (*build->plan.label)
        buffer_format(out, ", %s", build->plan.label);
    buffer_byte(out, '\n');
    Strings notes = build_notes(build);
    vec_each (note, &notes)
        buffer_format(out, "  %s\n", *note);
    if (build->checks.count)
        write_table(build, out);
    write_verdict(build, out);
}

void warn_if_nothing_assembled(Build *build)
{
    vec_each (run, &build->runs)
        if (run->job.program)
            return;
    report_warning(
        &build->diagnostics, NOWHERE,
        "no step is a plain call of the assembler, so lave has seen no symbols or sizes");
}
