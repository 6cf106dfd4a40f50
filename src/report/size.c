// How full each bank and region is, and what fills it.
#include "report/report.h"

#include "base/path.h"
#include "image/ines.h"

#include <stdlib.h>
#include <string.h>

enum { CALLED = 1, BRANCHED_TO = 2 };

typedef struct {
    const Symbol *label;
    const Program *program;
    uint32_t size;
} Routine;

typedef VEC(Routine) Routines;

static const char *describe_change(const Build *build, const Table *sizes, const Extent *extent,
                                   uint32_t used)
{
    long long change = used;
    for (const SavedRange *range = extent->first; range <= extent->last; range++) {
        const size_t *size =
            table_get(sizes, slice_of(workspace_clean(&build->workspace, range->name)));
        if (!size)
            return "-";
        change -= (uint32_t)*size;
    }
    return text_format(build->arena, change ? "%+lld" : "%lld", change);
}

static void write_extent(const Build *build, const Table *sizes, const Extent *extent, Buffer *out)
{
    const char *name = path_name(extent->first->name);
    if (extent->last != extent->first)
        name = text_format(build->arena, "%s..%s", name, path_name(extent->last->name));
    uint32_t used = extent->end - extent->first->start - extent->padding;
    buffer_format(out, "%-22s &%04X %6u %6u %7s  &%04X, %s\n", name, extent->first->start, used,
                  extent->padding + extent->limit - MIN(extent->end, extent->limit),
                  describe_change(build, sizes, extent, used), extent->limit, extent->limited_by);
}

static uint8_t *find_targets(Arena *arena, const Program *program)
{
    uint8_t *targets = arena_alloc(arena, MEMORY_SIZE);
    vec_each (statement, &program->statements) {
        if (statement->kind != PLACED_INSTRUCTION)
            continue;
        uint8_t *target = &targets[(uint16_t)statement->value];
        if (form_mode(statement->form) == MODE_RELATIVE)
            *target |= BRANCHED_TO;
        else if (statement->mnemonic == M_JSR)
            *target |= CALLED;
    }
    return targets;
}

static bool ends_flow(const Placed *statement)
{
    return statement->kind != PLACED_INSTRUCTION || statement->mnemonic == M_RTS ||
           statement->mnemonic == M_RTI || statement->mnemonic == M_JMP;
}

// A routine starts at a label that is called, or that nothing falls or branches into.
static void find_routines(Arena *arena, const Program *program, Routines *routines)
{
    const uint8_t *targets = find_targets(arena, program);
    size_t first = routines->count;
    bool falls_in = false;
    vec_each (statement, &program->statements) {
        uint8_t target = targets[(uint16_t)statement->address];
        bool has_routine = routines->count > first;
        if (statement->kind == PLACED_LABEL && (target & CALLED || (!falls_in && !target)) &&
            !(has_routine && vec_last(routines)->label->value == statement->address))
            vec_push(arena, routines, (Routine){statement->symbol, program, 0});
        else if (statement->kind == PLACED_INSTRUCTION && has_routine)
            vec_last(routines)->size += statement->size;
        if (statement->size || statement->kind == PLACED_ORIGIN)
            falls_in = !ends_flow(statement);
    }
}

static int largest_first(const void *left, const void *right)
{
    const Routine *a = left;
    const Routine *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : strcmp(a->label->name, b->label->name);
}

static void write_routines(Routines routines, size_t count, Buffer *out)
{
    if (!routines.count || !count)
        return;
    qsort(routines.items, routines.count, sizeof(Routine), largest_first);
    buffer_format(out, "\n%-22s %5s %6s  %s\n", "Largest routines", "Start", "Bytes", "Source");
    for (size_t i = 0; i < MIN(routines.count, count) && routines.items[i].size; i++) {
        const Routine *routine = &routines.items[i];
        Location at = program_locate(routine->program, routine->label->position);
        buffer_format(out, "%-22s &%04X %6u  %s:%u\n", routine->label->name,
                      (unsigned)routine->label->value, routine->size, at.file, at.line);
    }
}

void report_size(Build *build, size_t routine_count, Buffer *out)
{
    Table sizes = build_last_sizes(build);
    Routines routines = {0};
    buffer_format(out, "%-22s %5s %6s %6s %7s  %s\n", "Bank or region", "Start", "Used", "Free",
                  "Change", "Limit");
    vec_each (run, &build->runs) {
        const Program *program = build_program(build, run, DETAIL_STATEMENTS);
        if (!program)
            continue;
        Extents extents = build_extents(build, run);
        vec_each (extent, &extents) {
            // Text that is saved with no ORG, and a cartridge's header, are never in memory.
            if (extent->last->regions > 1 && extent->end - extent->first->start > INES_HEADER)
                write_extent(build, &sizes, extent, out);
        }
        find_routines(build->arena, program, &routines);
    }
    warn_if_nothing_assembled(build);
    write_routines(routines, routine_count, out);
}
