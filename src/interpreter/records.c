// Makes a Program of a run. BASIC does not say which pass is the last, so every statement is
// recorded, and those that a later pass replaces are dropped at the end.
#include "interpreter/machine.h"

enum { MOST_RECORDS = 2000000, WIDEST_GAP = 256 };

// Records that carry on from one another, and are stored at one distance from their addresses.
typedef struct {
    size_t first, end; // records
    Region region;
    uint16_t distance;
    size_t saved_bytes;
    size_t bytes;
    bool kept;
} Stretch;

typedef VEC(Stretch) Stretches;

uint32_t add_record(Machine *m, Record record)
{
    if (m->records.count == MOST_RECORDS)
        raise_error(m, ERROR_FATAL, "a report can follow at most %d statements", MOST_RECORDS);
    record.placed.position = position_of(m, m->statement);
    record.in_call = m->call_count;
    vec_push(m->arena, &m->records, record);
    return (uint32_t)m->records.count;
}

void record_variables(Machine *m)
{
    for (size_t i = 0; m->detailed && i < m->defined.count; i++) {
        const Variable *variable = m->defined.items[i];
        Slice name = variable->name;
        char suffix = name.data[name.size - 1];
        if (!is_basic_name_character(name.data[0]) || suffix == '$' || suffix == '(')
            continue;
        Value value;
        fetch(m, (Place){suffix == '%' ? PLACE_INTEGER : PLACE_REAL, variable->address}, &value);
        double number = real_to_double(as_real(m, &value));
        TableEntry *entry = table_entry(m->arena, &m->assigned_by_name, name);
        if (!entry->value) {
            entry->value = NEW(m->arena, Symbol);
            vec_push(m->arena, &m->assigned, entry->value);
        }
        *(Symbol *)entry->value = (Symbol){
            .name = name.data, .value = number, .position = variable->position, .is_global = true};
    }
}

// For each record, how many of its bytes are in the files that were saved.
static uint32_t *count_saved_bytes(const Machine *m)
{
    uint32_t *counts = NEW_ARRAY(m->arena, uint32_t, m->records.count + 1);
    vec_each (file, &m->written)
        for (size_t i = 0; (*file)->exists && (*file)->owners && i < (*file)->contents.size; i++)
            counts[(*file)->owners[i]]++;
    return counts + 1;
}

static Stretches find_stretches(const Machine *m, const uint32_t *saved_bytes)
{
    Stretches stretches = {0};
    for (size_t i = 0; i < m->records.count; i++) {
        const Record *record = &m->records.items[i];
        const Placed *placed = &record->placed;
        if (record->is_poke)
            continue;
        uint16_t distance = (uint16_t)(record->stored_at - placed->address);
        Stretch *last = stretches.count ? vec_last(&stretches) : NULL;
        if (!last || last->distance != distance ||
            placed->address - last->region.end > WIDEST_GAP) {
            Region region = {placed->position, placed->address, .end = 0};
            vec_push(m->arena, &stretches, (Stretch){i, .region = region, .distance = distance});
            last = vec_last(&stretches);
        }
        last->end = i + 1;
        last->region.end = placed->address + placed->size;
        last->saved_bytes += saved_bytes[i];
        last->bytes += placed->size;
    }
    return stretches;
}

// A stretch is an earlier pass if the same statement starts a later one, unless it was saved too.
// A few saved bytes do not count: they are what it left in the gaps of other code.
static void choose_stretches(const Machine *m, const Stretches *stretches)
{
    Table later = {0};
    for (size_t i = stretches->count; i--;) {
        Stretch *stretch = &stretches->items[i];
        Slice key = {(const char *)&stretch->region.position, sizeof(Position)};
        TableEntry *entry = table_entry(m->arena, &later, key);
        stretch->kept = !entry->value || stretch->saved_bytes * 2 > stretch->bytes;
        entry->value = stretch;
    }
}

static void add_region(Machine *m, Region region)
{
    Program *program = &m->result->program;
    vec_push(m->arena, &program->regions, region);
    vec_push(m->arena, &program->statements,
             (Placed){region.position, region.start, .kind = PLACED_ORIGIN});
}

// A name that labels several places is global only at the last, and never inside a macro.
static const Symbol *add_label(Machine *m, Table *labels, const Record *record)
{
    Program *program = &m->result->program;
    const Placed *placed = &record->placed;
    Symbol *label = NEW(m->arena, Symbol);
    *label = (Symbol){.name = placed->name,
                      .path = text_format(m->arena, ".%s", placed->name),
                      .value = placed->address,
                      .position = placed->position,
                      .region = (uint32_t)program->regions.count - 1,
                      .is_label = true,
                      .is_global = true};
    TableEntry *entry = table_entry(m->arena, labels, slice_of(label->name));
    Symbol *earlier = entry->value;
    if (earlier) {
        earlier->is_global = false;
        label->is_global = !record->in_call;
    }
    entry->value = label;
    vec_push(m->arena, &program->symbols, label);
    return label;
}

// Gives a table from the owners in memory, which count records, to those that count statements.
static uint32_t *add_statements(Machine *m)
{
    Program *program = &m->result->program;
    const uint32_t *saved_bytes = count_saved_bytes(m);
    Stretches stretches = find_stretches(m, saved_bytes);
    choose_stretches(m, &stretches);
    uint32_t *owners = NEW_ARRAY(m->arena, uint32_t, m->records.count + 1);
    Table labels = {0};
    size_t begun = 0;
    for (size_t i = 0; i < m->records.count; i++) {
        const Record *record = &m->records.items[i];
        if (begun < stretches.count && stretches.items[begun].first == i &&
            stretches.items[begun++].kept)
            add_region(m, stretches.items[begun - 1].region);
        if (record->is_poke ? !saved_bytes[i] : !begun || !stretches.items[begun - 1].kept)
            continue;
        Placed placed = record->placed;
        if (placed.kind == PLACED_LABEL)
            placed.symbol = add_label(m, &labels, record);
        vec_push(m->arena, &program->statements, placed);
        owners[i + 1] = (uint32_t)program->statements.count;
    }
    vec_each (symbol, &m->assigned)
        if (!table_get(&labels, slice_of((*symbol)->name)))
            vec_push(m->arena, &program->symbols, *symbol);
    return owners;
}

// How many regions there are up to the last that shares an address with the file.
static uint32_t regions_up_to(const Program *program, const DiscFile *file)
{
    uint32_t count = (uint32_t)program->regions.count;
    for (; count > 1 && file->marks; count--) {
        const Region *region = &program->regions.items[count - 1];
        if (region->start < file->start + file->contents.size && region->end > file->start)
            return count;
    }
    return 1;
}

static SavedRange range_of(Machine *m, const DiscFile *file, const uint32_t *owner_of_record)
{
    size_t size = file->contents.size;
    Cell *cells = NEW_ARRAY(m->arena, Cell, size);
    uint32_t *owners = m->detailed ? NEW_ARRAY(m->arena, uint32_t, size) : NULL;
    for (size_t i = 0; i < size; i++) {
        Cell mark = file->marks ? file->marks[i] : 0;
        cells[i] = mark & CELL_OPCODE ? mark & CELL_BITS : (uint8_t)file->contents.data[i];
        if (owners && file->owners)
            owners[i] = owner_of_record[file->owners[i]];
    }
    return (SavedRange){.name = file->name,
                        .position = file->position,
                        .start = file->start,
                        .size = (uint32_t)size,
                        .guard = MEMORY_SIZE,
                        .load = file->load,
                        .exec = file->exec,
                        .regions = regions_up_to(&m->result->program, file),
                        .cells = cells,
                        .owners = owners};
}

void finish_program(Machine *m)
{
    Interpretation *result = m->result;
    // As in the dialect, the first region is the one before any origin.
    vec_push(m->arena, &result->program.regions, (Region){0});
    const uint32_t *owner_of_record = add_statements(m);
    vec_each (file, &m->written) {
        if (!(*file)->exists)
            continue;
        SavedRange range = range_of(m, *file, owner_of_record);
        vec_push(m->arena, &result->program.saves, range);
        vec_push(m->arena, &result->drives, (*file)->drive);
    }
    result->program.has_bytes = m->opcodes;
}
