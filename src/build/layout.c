// Refuses files that assemble but cannot run, because they do not fit where they must go.
#include "build/internal.h"

#include "base/path.h"
#include "image/ines.h"

// The statement that put a byte in a range, as the user would look for it: outside any macro.
static Position origin_of(Build *build, StepRun *run, size_t save, uint32_t offset)
{
    const Program *program = build_program(build, run, DETAIL_STATEMENTS);
    const SavedRange *range = &program->saves.items[save];
    const Placed *owner = program_owner(program, range, offset);
    return owner ? program_outermost(program, owner)->position : range->position;
}

static bool report_overrun(Build *build, StepRun *run, const SavedRange *ranges,
                           const Extent *extent)
{
    const SavedRange *range = extent->last;
    while (range > extent->first && range->start > extent->limit)
        range--;
    Position at = origin_of(build, run, (size_t)(range - ranges),
                            extent->limit - MIN(range->start, extent->limit));
    uint32_t excess = extent->end - extent->limit;
    report_error(&build->diagnostics, program_locate(run->job.program, at),
                 "'%s' is %u byte%s too long: from here it passes &%04X, which is %s",
                 path_name(extent->last->name), excess, plural(excess), extent->limit,
                 extent->limited_by);
    report_note(&build->diagnostics, NOWHERE,
                "if it may, write 'layout = free' under [project] in lave.ini");
    return false;
}

bool layout_check(Build *build, StepRun *run)
{
    const SavedRange *ranges = run->job.program->saves.items;
    Extents extents = extents_find(build, run, true);
    vec_each (extent, &extents)
        if (extent->has_references && extent->end > extent->limit)
            return report_overrun(build, run, ranges, extent);
    return true;
}

// Whether the file has grown over the start of another.
static bool reaches_neighbour(Build *build, const File *file)
{
    Job reader = job_new(&build->workspace, &build->diagnostics, FIRST_STEP);
    Slice reference;
    if (!file->is_saved_range || !read_reference(build, &reader, file->path, &reference) ||
        reference.size >= file->contents.size)
        return false;
    vec_each (other, &build->workspace.versions)
        if ((*other)->step > file->step && (*other)->address >= file->address + reference.size &&
            (*other)->address < file->address + file->contents.size)
            return true;
    return false;
}

bool layout_check_neighbours(Build *build)
{
    vec_each (file, &build->workspace.versions) {
        const SavedRange *range = NULL;
        StepRun *run = build->plan.keeps_layout && reaches_neighbour(build, *file)
                           ? build_find_range(build, *file, DETAIL_BYTES, &range)
                           : NULL;
        if (run && !layout_check(build, run))
            return false;
    }
    return true;
}

void layout_explain_banks(Build *build)
{
    vec_each (version, &build->workspace.versions) {
        const File *file = *version;
        size_t size = file->contents.size;
        // A bank's file may start with the header.
        size_t over = size % INES_CHR_BANK;
        const SavedRange *range = NULL;
        const StepRun *run = NULL;
        if (file->is_saved_range && size > INES_CHR_BANK / 2 && over && over != INES_HEADER)
            run = build_find_range(build, file, DETAIL_STATEMENTS, &range);
        if (!run)
            continue;
        const Program *program = run->job.program;
        bool is_long = over < INES_CHR_BANK / 2;
        const Placed *owner = is_long ? program_owner(program, range, size - over) : NULL;
        size_t amount = is_long ? over : INES_CHR_BANK - over;
        report_note(&build->diagnostics,
                    program_locate(program, owner ? program_outermost(program, owner)->position
                                                  : range->position),
                    "'%s' is %zu byte%s %s a whole bank%s", path_name(file->path), amount,
                    plural(amount), is_long ? "over" : "short of", is_long ? ", from here" : "");
    }
}

bool layout_check_cartridges(Build *build)
{
    vec_each (output, &build->workspace.versions) {
        Slice image;
        if ((*output)->step < FIRST_STEP || !path_has_extension((*output)->path, ".nes") ||
            !workspace_is_final(&build->workspace, *output))
            continue;
        if (!file_contents(&build->workspace, *output, &image, &build->diagnostics))
            return false;
        const char *problem = ines_check(build->arena, image);
        if (problem) {
            report_error(&build->diagnostics,
                         build->runs.items[(*output)->step - FIRST_STEP].step->at,
                         "'%s' would not start: %s", path_name((*output)->path), problem);
            layout_explain_banks(build);
            return false;
        }
    }
    return true;
}
