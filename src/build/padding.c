// Assembles a step again with its padding adjusted, so that its files end where they have to.
#include "build/internal.h"

#include "base/path.h"

static void insert(const StepRun *run, Position at, const char *text, Alterations *alterations)
{
    vec_push(run->job.arena, alterations, job_alteration_at(&run->job, at, 0, text));
}

// Has the next run of the step pad up to the address, just before the statement.
static void pin(const StepRun *run, Position statement, uint32_t address, Alterations *pins)
{
    insert(run, statement, text_format(run->job.arena, "SKIPTO &%04X:", address), pins);
}

// A loop that pads runs once even when there is nothing left to pad, so a full bank overflows by a
// byte that nobody asked for. Has the next run of the step leave such loops out.
static void skip_spent_loops(StepRun *run, const Extent *extent, Alterations *alterations)
{
    const Program *program = run->job.program;
    vec_each (loop, &program->spent_loops) {
        if (loop->regions != extent->last->regions)
            continue;
        insert(run, loop->start, "IF FALSE:", alterations);
        insert(run, loop->end, ":ENDIF", alterations);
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
        if (!path || !text_equal(path, range_path(build, range)) ||
            !follow_offset(build, &run->job, range, was, &now) || now >= was)
            continue;
        const Program *program = build_program(build, run, DETAIL_STATEMENTS);
        const Placed *owner = program_owner(program, &program->saves.items[save], now);
        // Padding among instructions would be run.
        if (!owner || owner->kind == PLACED_INSTRUCTION ||
            program_outermost(program, owner) != owner || owner->address != range->start + now)
            continue;
        pin(run, owner->position, constant->value, pins);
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
    pin(run, extent->last->position, extent->reference_end, pins);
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

bool padding_adjust(Build *build, StepRun *run)
{
    const SavedRange *ranges = run->job.program->saves.items;
    Extents extents = extents_find(build, run, true);
    Alterations alterations = {0};
    vec_each (extent, &extents) {
        if (extent->has_references && extent->end > extent->limit)
            skip_spent_loops(run, extent, &alterations);
        else if (extent->has_references && extent->end < extent->reference_end)
            pin_extent(build, run, extent, (size_t)(extent->last - ranges), &alterations);
    }
    return !alterations.count || assemble_again(build, run, alterations);
}
