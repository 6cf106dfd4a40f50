// A game may sum its own memory, and loop for ever unless that gives the checksum that a script has
// stored in it. If the stored byte is itself part of the sum, the script cannot have allowed for
// it, and is right only where the sum happens to forget that byte. Published games are such cases;
// after an edit it is luck. This runs each such routine, and takes the loop out of any that is
// unlucky.
#include "build/internal.h"

#include "base/path.h"
#include "cpu/processor.h"

#include <string.h>

enum {
    COMPARE_SIZE = 3,
    BRANCH_SIZE = 2,
    MOST_STEPS = 16 * MEMORY_SIZE,
    STEPS_BETWEEN_LOOKS = 128,
};

// Code from `start` to a "CMP checksum", after which a BNE goes back to the start.
typedef struct {
    uint16_t start;
    uint16_t compare;
    uint16_t checksum;
} Routine;

typedef struct {
    Build *build;
    const StepRun *script_run;
    const SavedRange *range;
    Slice bytes;
    const Opcodes *opcodes;
    Routine routine;
    uint8_t *memory;
    Table states; // that runs have passed through
    // Of the run in progress
    uint64_t written; // a hash of what has changed in memory
    size_t data_reads;
    bool has_read_checksum;
} Trial;

static bool is_inside(Routine routine, uint16_t address)
{
    return address >= routine.start && address < routine.compare;
}

static uint8_t read_byte(void *context, uint16_t address)
{
    Trial *trial = context;
    trial->data_reads += !is_inside(trial->routine, address);
    trial->has_read_checksum |= address == trial->routine.checksum;
    return trial->memory[address];
}

static void write_byte(void *context, uint16_t address, uint8_t byte)
{
    static const uint64_t scatter = 0x9E3779B97F4A7C15;
    Trial *trial = context;
    trial->written += scatter * (address + 1U) * (uint64_t)(byte - trial->memory[address]);
    trial->memory[address] = byte;
}

// Most runs soon fall into step with an earlier one, and must then end as it did.
static bool has_merged(Trial *trial, const Processor *p, size_t step)
{
    Arena *arena = trial->build->arena;
    uint32_t registers = (uint32_t)p->flags << 24 | (uint32_t)(p->a << 16 | p->x << 8 | p->y);
    uint64_t state[] = {(uint64_t)step << 16 | p->pc, registers, trial->written};
    TableEntry *entry = table_entry(arena, &trial->states,
                                    (Slice){arena_copy(arena, state, sizeof state), sizeof state});
    bool is_known = entry->value;
    entry->value = trial;
    return is_known;
}

// False, with `*sum` left as it is, if the run leaves the routine or merges with an earlier one.
static bool run_with(Trial *trial, uint8_t checksum, uint8_t *sum)
{
    Routine routine = trial->routine;
    memset(trial->memory, 0, MEMORY_SIZE);
    memcpy(trial->memory + trial->range->start, trial->bytes.data, trial->bytes.size);
    trial->memory[routine.checksum] = checksum;
    trial->written = trial->data_reads = trial->has_read_checksum = 0;
    Processor p = {.pc = routine.start, CPU_65C02, trial->opcodes, read_byte, write_byte, trial};
    for (size_t step = 0; p.pc != routine.compare; step++) {
        if (step == MOST_STEPS || !is_inside(routine, p.pc) || processor_step(&p) != EXECUTED)
            return false;
        if (step % STEPS_BETWEEN_LOOKS == 0 && trial->has_read_checksum &&
            has_merged(trial, &p, step))
            return false;
    }
    *sum = p.a;
    return true;
}

static bool sum_depends_on_checksum(Trial *trial)
{
    uint8_t first = 0;
    trial->states = (Table){0};
    if (!run_with(trial, 0, &first) || !trial->has_read_checksum ||
        trial->data_reads < trial->bytes.size / 2)
        return false;
    uint8_t sum = first;
    for (unsigned checksum = 1; checksum <= UINT8_MAX && sum == first; checksum++)
        run_with(trial, (uint8_t)checksum, &sum);
    return sum != first;
}

// The script's file may be joined from others, so any step could have assembled the branch.
static StepRun *find_branch(const Trial *trial, const Placed **branch)
{
    uint32_t address = trial->routine.compare + (uint32_t)COMPARE_SIZE;
    for (StepRun *run = trial->build->runs.items; run < trial->script_run; run++) {
        if (run->tool != &asm_tool)
            continue;
        const Program *program = build_program(trial->build, run, DETAIL_STATEMENTS);
        for (size_t i = 0; program && i < program->statements.count; i++) {
            *branch = &program->statements.items[i];
            if ((*branch)->kind == PLACED_INSTRUCTION && (*branch)->address == address &&
                (*branch)->mnemonic == M_BNE && (*branch)->value == trial->routine.start)
                return run;
        }
    }
    return NULL;
}

// False if the branch is in no source file, or in one that has been corrected to no effect.
static bool remove_branch(const Trial *trial)
{
    Build *build = trial->build;
    const Placed *branch = NULL;
    const StepRun *run = find_branch(trial, &branch);
    if (!run)
        return false;
    Location at = program_locate(run->job.program, branch->position);
    const char *note =
        text_format(build->arena,
                    "%s:%u: left out this branch, which would hang the game if its sum of %s "
                    "missed the script's checksum, as it now may\n",
                    at.file, at.line, path_name(trial->range->name));
    if (slice_contains(buffer_slice(&run->job.notes), slice_of(note)))
        return false;
    const SourceFile *file = sources_file(&run->job.program->sources, branch->position);
    Slice rest = slice_part(file->text, branch->position - file->base, SIZE_MAX);
    size_t length = slice_span_unquoted(rest, ":;\\{}");
    Alteration alteration = job_alteration_at(&run->job, branch->position, length, "NOP:NOP");
    vec_push(build->arena, &build->corrections, (Correction){run->job.step, alteration, note});
    return true;
}

static bool is_form(const Trial *trial, uint8_t opcode, Mnemonic mnemonic, Mode mode)
{
    Form form = trial->opcodes->form_of[opcode];
    return form_mnemonic(form) == mnemonic && form_mode(form) == mode;
}

static bool find_unlucky_routine(Trial *trial)
{
    const SavedRange *range = trial->range;
    for (size_t i = 0; i + COMPARE_SIZE + BRANCH_SIZE <= trial->bytes.size; i++) {
        const uint8_t *code = (const uint8_t *)trial->bytes.data + i;
        if (!is_form(trial, code[0], M_CMP, MODE_ABSOLUTE) ||
            !is_form(trial, code[COMPARE_SIZE], M_BNE, MODE_RELATIVE))
            continue;
        uint16_t compare = (uint16_t)(range->start + i);
        trial->routine = (Routine){
            (uint16_t)(compare + COMPARE_SIZE + BRANCH_SIZE + (int8_t)code[COMPARE_SIZE + 1]),
            compare, (uint16_t)(code[1] | code[2] << 8)};
        if (trial->routine.checksum - range->start < range->size && sum_depends_on_checksum(trial))
            return true;
    }
    return false;
}

static bool file_passes(Build *build, StepRun *run, File *file)
{
    Workspace *workspace = &build->workspace;
    Trial trial = {build, run, .memory = NULL};
    Slice reference;
    if (!read_reference(build, &run->job, file->path, &reference))
        return true;
    if (!file_contents(workspace, file, &trial.bytes, &build->diagnostics))
        return false;
    if (slice_equal(trial.bytes, reference) ||
        !build_find_range(build, file, DETAIL_BYTES, &trial.range) ||
        trial.bytes.size != trial.range->size)
        return true;
    trial.memory = arena_alloc(build->arena, MEMORY_SIZE);
    trial.opcodes = encoder_opcodes(workspace->session->encoder, &build->diagnostics);
    if (!trial.opcodes)
        return false;
    if (!find_unlucky_routine(&trial))
        return true;
    if (!remove_branch(&trial))
        report_error(&build->diagnostics, run->step->at,
                     "the routine at &%04X in '%s' would hang the game if its sum missed the "
                     "script's checksum, as it now may; take out the branch after its CMP",
                     trial.routine.start, path_name(file->path));
    return false;
}

bool self_checks_pass(Build *build, StepRun *run, const Script *script)
{
    vec_each (file, &build->workspace.versions)
        if (script_takes_range(build, script, *file) && !file_passes(build, run, *file))
            return false;
    return true;
}
