// How far saved files may grow. The sources do not say everything about where their code must lie;
// the references show where it did, and the scripts show what relies on that.
#include "build/internal.h"

#include "base/path.h"

// A script may put this many bytes of its own between two files that it joins.
enum { WIDEST_JOINT = 16 };

// On the BBC Micro, RAM ends and the OS begins at these. On the NES, banks do.
static const uint32_t boundaries[] = {0x8000, 0xC000};

const char *range_path(const Build *build, const SavedRange *range)
{
    return workspace_clean(&build->workspace, range->name);
}

static const Region *region_of(const Program *program, const SavedRange *range)
{
    return &program->regions.items[range->regions - 1];
}

const Script *script_taking(Build *build, StepRun *run, const SavedRange *range)
{
    vec_each (later, &build->runs) {
        const Script *script = later > run && later->kind == STEP_SCRIPT && !later->skipped
                                   ? script_of_step(build, later, &run->job)
                                   : NULL;
        if (script && script_names_file(build->arena, script, range->name))
            return script;
    }
    return NULL;
}

static void lower_limit(Extent *extent, uint32_t limit, const char *reason)
{
    if (limit < extent->limit) {
        extent->limit = limit;
        extent->limited_by = reason;
    }
}

// Whether the top source of another step spells out the address.
static bool is_spelt_out(Build *build, StepRun *run, uint32_t address)
{
    Slice spelling = slice_of(text_format(build->arena, "= &%04X", address));
    vec_each (other, &build->runs) {
        for (size_t i = 1; other != run && other->tool == &asm_tool && i < other->arguments.count;
             i++) {
            Slice source;
            if (text_equal(other->arguments.items[i - 1], "-i") &&
                !job_try_read(&run->job, other->arguments.items[i], &source) &&
                slice_contains(source, spelling))
                return true;
        }
    }
    return false;
}

static bool is_joined(Build *build, StepRun *run, const Extent *extent)
{
    const Program *program = run->job.program;
    const SavedRange *next = extent->last + 1;
    if (next == program->saves.items + program->saves.count)
        return false;
    // The next range either follows on, wherever this one ends, or has an origin of its own.
    bool follows = next->regions == extent->last->regions;
    uint32_t joint = next->start - (follows ? extent->end : extent->reference_end);
    if (joint > WIDEST_JOINT ||
        region_of(program, next)->clears != region_of(program, extent->last)->clears)
        return false;
    const Script *script = script_taking(build, run, extent->last);
    return script && script == script_taking(build, run, next) &&
           (!follows || is_spelt_out(build, run, extent->reference_end + joint));
}

static bool has_constant(const Program *program, uint32_t value)
{
    vec_each (symbol, &program->symbols)
        if (!(*symbol)->is_label && (*symbol)->value == value)
            return true;
    return false;
}

// Another step's file is in memory at the same time if this program has a name for its address.
static void limit_by_neighbours(Build *build, const StepRun *run, Extent *extent)
{
    vec_each (version, &build->workspace.versions) {
        const File *file = *version;
        if (file->is_saved_range && file->step != run->job.step && file->address < extent->limit &&
            file->address >= extent->reference_end && has_constant(run->job.program, file->address))
            lower_limit(extent, file->address,
                        text_format(build->arena, "where '%s' loads", path_name(file->path)));
    }
}

static void find_limit(Build *build, StepRun *run, Extent *extent, bool only_if_changed)
{
    const Program *program = run->job.program;
    const Region *own = region_of(program, extent->last);
    bool has_boundaries =
        plan_mentions(&build->plan, ".ssd") || plan_mentions(&build->plan, ".nes");
    extent->limit = MEMORY_SIZE;
    extent->limited_by = "the end of memory";
    lower_limit(extent, extent->last->guard, "a guard");
    vec_each (region, &program->regions)
        if (region->clears == own->clears && region->start >= extent->end &&
            region->end > region->start && region != own)
            lower_limit(extent, region->start, "the next region");
    for (size_t i = 0; has_boundaries && i < COUNT(boundaries); i++)
        if ((extent->has_references ? extent->reference_end : extent->end) <= boundaries[i])
            lower_limit(extent, boundaries[i],
                        extent->first->start < boundaries[0] ? "the end of RAM"
                                                             : "the end of the bank");
    if (!extent->has_references || (only_if_changed && extent->end == extent->reference_end))
        return;
    limit_by_neighbours(build, run, extent);
    extent->is_joined = is_joined(build, run, extent);
    if (extent->is_joined)
        lower_limit(
            extent, extent->reference_end,
            text_format(build->arena, "where '%s' is joined on", path_name(extent->last[1].name)));
}

Extents extents_find(Build *build, StepRun *run, bool only_if_changed)
{
    const Program *program = run->job.program;
    Extents extents = {0};
    vec_each (range, &program->saves) {
        Extent *extent = extents.count ? vec_last(&extents) : NULL;
        if (!extent || range->start != extent->end || range->regions != extent->last->regions) {
            vec_push(build->arena, &extents,
                     (Extent){range, .has_references = true, .reference_end = range->start});
            extent = vec_last(&extents);
        }
        Slice reference = {0};
        extent->has_references &=
            read_reference(build, &run->job, range_path(build, range), &reference);
        extent->reference_end += (uint32_t)reference.size;
        extent->last = range;
        extent->end = range->start + range->size;
        extent->padding += range->padding;
    }
    vec_each (extent, &extents)
        find_limit(build, run, extent, only_if_changed);
    return extents;
}

Extents build_extents(Build *build, StepRun *run)
{
    return extents_find(build, run, false);
}
