// The memory image: who may put bytes where, and the directives that act on it directly.
#include "dialect/assembler.h"

#include <string.h>

// Each pass has its own USED and GUARD bits, so nothing needs wiping between the passes.
enum { USED = 1, GUARD = 2, SECOND_PASS_SHIFT = 2, CLEARED = 16, PADDING = 32 };
enum { HIGHEST_ADDRESS = MEMORY_SIZE - 1, FURTHEST_OVERRUN = 1 << 30 };

static uint8_t mark(const Assembler *a, unsigned kinds)
{
    return (uint8_t)(kinds << (a->final_pass ? SECOND_PASS_SHIFT : 0));
}

bool was_cleared(const Assembler *a, uint32_t address)
{
    return a->memory->marks[address] & CLEARED;
}

uint32_t count_padding(const Assembler *a, Span span)
{
    uint32_t count = 0;
    for (uint32_t address = span.start; address < span.end; address++)
        count += (a->memory->marks[address] & PADDING) != 0;
    return count;
}

static void finish_clash(Assembler *a)
{
    Clash *clash = &a->clash;
    uint32_t excess = clash->kind == CLASH_OVERLAP ? clash->count : a->address - clash->address;
    const char *amount = text_format(a->arena, "%u byte%s", excess, plural(excess));
    const char **message = &a->diagnostics->list.items[clash->diagnostic].message;
    if (clash->kind == CLASH_GUARD)
        *message = text_format(a->arena, "the code crosses the guard at &%04X by %s",
                               clash->address, amount);
    else if (clash->kind == CLASH_END)
        *message = text_format(a->arena, "the code runs past the end of memory by %s", amount);
    else
        *message = text_format(a->arena, "the code overlaps %s already assembled, from &%04X",
                               amount, clash->address);
}

static void report_clash(Assembler *a, ClashKind kind, uint32_t address)
{
    Clash *clash = &a->clash;
    if (clash->kind != CLASH_NONE || a->doubtful || a->statement->reported || a->stopped) {
        clash->count += kind == CLASH_OVERLAP;
        return;
    }
    *clash = (Clash){kind, address, 1, a->diagnostics->list.count};
    fail(a, a->statement->position, "the code does not fit");
    if (kind == CLASH_END)
        return;
    while (address && !a->memory->positions[address])
        address--;
    note(a, a->memory->positions[address], "%s",
         kind == CLASH_GUARD ? "the guard is set here" : "this is what was there; CLEAR frees it");
}

void end_region(Assembler *a)
{
    if (a->clash.kind != CLASH_NONE)
        finish_clash(a);
    a->clash.kind = CLASH_NONE;
    vec_last(&a->program->regions)->end = a->address;
}

uint32_t next_guard(Assembler *a, uint32_t address)
{
    uint32_t next = MEMORY_SIZE;
    vec_each (guard, &a->guards)
        if (*guard >= address && a->memory->marks[*guard] & mark(a, GUARD))
            next = MIN(next, *guard);
    spend(a, a->guards.count / 64);
    return next;
}

void begin_region(Assembler *a, uint32_t address)
{
    Position at = a->statement ? a->statement->position : 0;
    vec_push(a->arena, &a->program->regions,
             (Region){.position = at, .start = address, .clears = a->clears});
    a->address = address;
}

Cell *claim(Assembler *a, uint32_t size)
{
    Memory *memory = a->memory;
    uint32_t start = a->address;
    uint32_t end = MIN(start + size, (uint32_t)MEMORY_SIZE);
    uint8_t used = mark(a, USED);
    uint8_t guard = mark(a, GUARD);
    for (uint32_t address = start; address < end; address++) {
        uint8_t marks = memory->marks[address];
        if (marks & (used | guard))
            report_clash(a, marks & guard ? CLASH_GUARD : CLASH_OVERLAP, address);
        memory->marks[address] = marks | used | (a->elastic ? PADDING : 0);
    }
    a->address += size;
    a->work += size / 4;
    if (a->address > MEMORY_SIZE) {
        report_clash(a, CLASH_END, MEMORY_SIZE);
        a->address = MIN(a->address, (uint32_t)FURTHEST_OVERRUN);
        return NULL;
    }
    if (!size)
        return NULL;
    a->emitted = true;
    memory->positions[start] = a->statement->position;
    if (a->detailed)
        for (uint32_t address = start; address < end; address++)
            memory->owners[address] = (uint32_t)a->program->statements.count;
    memory->cells[start] = start == a->labelled_address ? CELL_LABELLED : 0;
    return &memory->cells[start];
}

void run_org(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Position at = cursor->position;
    Value value;
    uint32_t address = 0;
    if (!require_value(a, &cursor, &value) ||
        !to_range(a, at, value, "an address", HIGHEST_ADDRESS, &address))
        return;
    end_region(a);
    begin_region(a, address);
    Placed *placed = place(a, PLACED_ORIGIN, 0);
    if (placed)
        placed->term = value.term;
}

void run_guard(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t address = 0;
    if (!require_in_range(a, &cursor, "an address", HIGHEST_ADDRESS, &address))
        return;
    if (!(a->memory->marks[address] & mark(a, GUARD)))
        vec_push(a->arena, &a->guards, address);
    a->memory->marks[address] |= mark(a, GUARD);
    a->memory->positions[address] = statement->position;
}

bool require_span(Assembler *a, const Op **cursor, uint32_t highest_end, Span *span)
{
    if (!require_in_range(a, cursor, "an address", HIGHEST_ADDRESS, &span->start))
        return false;
    Position at = (*cursor)->position;
    if (!require_in_range(a, cursor, "an end address", highest_end, &span->end))
        return false;
    if (span->end < span->start)
        return fail(a, at, "the range ends at &%04X, before its start at &%04X", span->end,
                    span->start);
    spend(a, (span->end - span->start) / 16);
    return true;
}

void run_clear(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Span span;
    if (!require_span(a, &cursor, MEMORY_SIZE, &span))
        return;
    // What follows is another bank or overlay, even where it carries on from the same address.
    end_region(a);
    a->clears++;
    begin_region(a, a->address);
    Memory *memory = a->memory;
    size_t size = span.end - span.start;
    memset(memory->cells + span.start, 0, size * sizeof(Cell));
    memset(memory->marks + span.start, CLEARED, size);
    memset(memory->positions + span.start, 0, size * sizeof(Position));
    if (a->detailed)
        memset(memory->owners + span.start, 0, size * sizeof(uint32_t));
}

void run_copyblock(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Span from;
    uint32_t to = 0;
    if (!require_span(a, &cursor, HIGHEST_ADDRESS, &from) ||
        !require_in_range(a, &cursor, "an address", HIGHEST_ADDRESS, &to))
        return;
    uint32_t size = from.end - from.start;
    if (to + size > MEMORY_SIZE) {
        fail(a, statement->position, "the copy runs past the end of memory by %u byte%s",
             to + size - MEMORY_SIZE, plural(to + size - MEMORY_SIZE));
        return;
    }
    Memory *memory = a->memory;
    for (uint32_t address = to; address < to + size; address++) {
        if (memory->marks[address] & mark(a, GUARD)) {
            fail(a, statement->position, "the copy crosses the guard at &%04X by %u byte%s",
                 address, to + size - address, plural(to + size - address));
            return;
        }
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t offset = to > from.start ? size - 1 - i : i;
        memory->marks[to + offset] |= memory->marks[from.start + offset] & mark(a, USED);
    }
    spend(a, size / 2);
    // Later statements can see what the first pass left in memory, and BeebAsm's copies nothing.
    if (!a->final_pass)
        return;
    memmove(memory->cells + to, memory->cells + from.start, size * sizeof(Cell));
    memmove(memory->positions + to, memory->positions + from.start, size * sizeof(Position));
    if (a->detailed)
        memmove(memory->owners + to, memory->owners + from.start, size * sizeof(uint32_t));
    vec_push(a->arena, &a->program->moves,
             (Move){from.start, from.end, to, (uint32_t)a->program->regions.count});
}
