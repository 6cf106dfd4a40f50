// Catches edits that assemble but cannot run. The sources do not say everything about where their
// code must lie; the references show where it did, and the scripts show what relies on that.
#include "build/internal.h"

#include "base/path.h"

// A script may put this many bytes of its own between two files that it joins.
enum { WIDEST_JOINT = 16 };

// On the BBC Micro, RAM ends and the OS begins at these. On the NES, banks do.
static const uint32_t boundaries[] = {0x8000, 0xC000};

static const char *path_of(const Build *build, const SavedRange *range)
{
    return workspace_clean(&build->workspace, range->name);
}

static const Region *region_of(const Program *program, const SavedRange *range)
{
    return &program->regions.items[range->regions - 1];
}

// The next script after the step that names the file, or null.
static const Script *script_taking(Build *build, StepRun *run, const SavedRange *range)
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
    extent->limit = MEMORY_SIZE;
    extent->limited_by = "the end of memory";
    if (own->guard >= extent->end)
        lower_limit(extent, own->guard, "a guard");
    vec_each (region, &program->regions)
        if (region->clears == own->clears && region->start >= extent->end &&
            region->end > region->start && region != own)
            lower_limit(extent, region->start, "the next region");
    for (size_t i = 0; i < COUNT(boundaries); i++)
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

static Extents find_extents(Build *build, StepRun *run, bool only_if_changed)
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
            read_reference(build, &run->job, path_of(build, range), &reference);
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
    return find_extents(build, run, false);
}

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
    return report_error(&build->diagnostics, program_locate(run->job.program, at),
                        "'%s' is %u byte%s too long: from here it passes &%04X, which is %s",
                        path_name(extent->last->name), excess, plural(excess), extent->limit,
                        extent->limited_by);
}

static void insert(Build *build, const Program *program, Position at, const char *text,
                   Alterations *alterations)
{
    const SourceFile *file = sources_file(&program->sources, at);
    vec_push(build->arena, alterations, (Alteration){file->name, at - file->base, 0, text});
}

// Has the next run of the step pad up to the address, just before the statement.
static void pin(Build *build, const Program *program, Position statement, uint32_t address,
                Alterations *pins)
{
    insert(build, program, statement, text_format(build->arena, "SKIPTO &%04X:", address), pins);
}

// A loop that pads runs once even when there is nothing left to pad, so a full bank overflows by a
// byte that nobody asked for. Has the next run of the step leave such loops out.
static void skip_spent_loops(Build *build, StepRun *run, const Extent *extent,
                             Alterations *alterations)
{
    const Program *program = run->job.program;
    vec_each (loop, &program->spent_loops) {
        if (loop->regions != extent->last->regions)
            continue;
        insert(build, program, loop->start, "IF FALSE:", alterations);
        insert(build, program, loop->end, ":ENDIF", alterations);
        Location at = program_locate(program, loop->start);
        buffer_format(&run->job.notes,
                      "%s:%u: left out this loop, as there is nothing left to pad\n", at.file,
                      at.line);
    }
}

static void note_padding(StepRun *run, Position at, uint32_t count, const char *purpose)
{
    Location place = program_locate(run->job.program, at);
    buffer_format(&run->job.notes, "%s:%u: added %u byte%s of padding here, %s\n", place.file,
                  place.line, count, plural(count), purpose);
}

static bool relies_on_end(const Script *script, const Extent *extent)
{
    vec_each (constant, &script->constants)
        if (!constant->comment.size && extent->reference_end - constant->value <= 1)
            return true;
    return false;
}

// Keeps in place a byte that the script finds by an address that it does not tie to any label.
static void pin_addresses(Build *build, StepRun *run, const Script *script, size_t save,
                          Alterations *pins)
{
    const SavedRange *range = &run->job.program->saves.items[save];
    Strings named = {0};
    vec_each (file, &build->workspace.versions)
        vec_push(build->arena, &named, (*file)->path);
    vec_each (file, &run->job.outputs)
        vec_push(build->arena, &named, (*file)->path);
    vec_each (constant, &script->constants) {
        if (constant->comment.size || !is_inner_address(range, constant->value))
            continue;
        const char *path = script_file_indexed_by(build->arena, script, constant, named);
        uint32_t was = constant->value - range->start;
        uint32_t now = was;
        if (!path || !text_equal(path, path_of(build, range)) ||
            !follow_offset(build, &run->job, range, was, &now) || now >= was)
            continue;
        const Program *program = build_program(build, run, DETAIL_STATEMENTS);
        const Placed *owner = program_owner(program, &program->saves.items[save], now);
        // Padding among instructions would be run.
        if (!owner || owner->kind == PLACED_INSTRUCTION ||
            program_outermost(program, owner) != owner || owner->address != range->start + now)
            continue;
        pin(build, program, owner->position, constant->value, pins);
        note_padding(run, owner->position, was - now,
                     text_format(build->arena, "to keep this at &%04X for %s", constant->value,
                                 path_name(script->path)));
        return;
    }
}

static void pin_extent(Build *build, StepRun *run, const Extent *extent, size_t last,
                       Alterations *pins)
{
    const Script *script = script_taking(build, run, extent->last);
    if (!script || !(extent->is_joined || relies_on_end(script, extent)))
        return;
    size_t pinned = pins->count;
    pin_addresses(build, run, script, last, pins);
    pin(build, run->job.program, extent->last->position, extent->reference_end, pins);
    if (pins->count == pinned + 1)
        note_padding(run, extent->last->position, extent->reference_end - extent->end,
                     text_format(build->arena, "as %s needs '%s' to end at &%04X",
                                 path_name(script->path), path_name(extent->last->name),
                                 extent->reference_end));
}

static bool assemble_again(Build *build, StepRun *run, Alterations alterations)
{
    Job first = run->job;
    Diagnostics *diagnostics = &build->diagnostics;
    Diagnostics repeated = {.arena = build->arena};
    run->job = step_new_job(build, run, &repeated);
    run->job.inputs = first.inputs;
    run->job.notes = first.notes;
    vec_each (alteration, &alterations)
        job_alter(&run->job, *alteration);
    bool assembled = tool_run(run->tool, &run->job, run->arguments) == STATUS_OK;
    run->job.diagnostics = diagnostics;
    vec_each (diagnostic, &repeated.list)
        if (!assembled)
            diagnostics_add(diagnostics, *diagnostic);
    return assembled;
}

static bool check_limits(Build *build, StepRun *run)
{
    const SavedRange *ranges = run->job.program->saves.items;
    Extents extents = find_extents(build, run, true);
    vec_each (extent, &extents)
        if (extent->has_references && extent->end > extent->limit)
            return report_overrun(build, run, ranges, extent);
    return true;
}

bool layout_check(Build *build, StepRun *run)
{
    if (!build->plan.references || !build->plan.keeps_layout)
        return true;
    const SavedRange *ranges = run->job.program->saves.items;
    Extents extents = find_extents(build, run, true);
    Alterations alterations = {0};
    bool overruns = false;
    vec_each (extent, &extents) {
        overruns |= extent->end > extent->limit;
        if (run->tool != &asm_tool || !extent->has_references)
            continue;
        if (extent->end > extent->limit)
            skip_spent_loops(build, run, extent, &alterations);
        else if (extent->end < extent->reference_end)
            pin_extent(build, run, extent, (size_t)(extent->last - ranges), &alterations);
    }
    if (alterations.count && !assemble_again(build, run, alterations))
        return false;
    return !overruns || check_limits(build, run);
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
        if (run && !check_limits(build, run))
            return false;
    }
    return true;
}
