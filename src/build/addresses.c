// Sources that are assembled apart know each other's addresses only as numbers: a loader's
// "START = &2C6C", or the exec address of a PUTFILE. This finds those whose label has moved since
// the references were made, and has them follow it.
#include "build/internal.h"

#include "base/path.h"
#include "verify/describe.h"

#include <string.h>
#include <strings.h>

enum {
    PAGE = 0x100,
    SHORT_DIGITS = 4,
    LONG_DIGITS = 6,
    CHECKSUM_BYTES = 4, // a reference may hold this many bytes that a script has yet to fill in
};

// A saved range in which something has moved.
typedef struct {
    const StepRun *run;
    const SavedRange *range;
    uint32_t old_start;
    Slice reference;
    Edits edits;
} Shifted;

typedef struct {
    const Symbol *symbol;
    const Shifted *home;
    uint32_t was;
    bool is_entry; // a file's exec address
} Label;

// A hexadecimal number in a source, which ends its statement or its operand.
typedef struct {
    const StepRun *run;
    const char *path;
    Slice source;
    Slice before; // its line up to it, trimmed
    Slice digits;
    uint32_t value;
} Literal;

typedef struct {
    Build *build;
    VEC(Shifted) shifted;
    VEC(Label) labels;
    VEC(Literal) literals;
} Finder;

static bool has_shifted(Edits edits)
{
    vec_each (edit, &edits)
        if (edit->built_size != edit->expected_size)
            return true;
    return false;
}

static void add_shifted_ranges(Finder *finder, StepRun *run)
{
    Build *build = finder->build;
    Job reader = job_new(&build->workspace, &build->diagnostics, FIRST_STEP);
    const Program *program = build_program(build, run, DETAIL_BYTES);
    uint32_t old_start = 0;
    for (size_t i = 0; program && i < program->saves.count; i++) {
        const SavedRange *range = &program->saves.items[i];
        const char *path = workspace_clean(&build->workspace, range->name);
        File *file = workspace_find(&build->workspace, path, run->job.step + 1);
        bool follows = i && range->regions == range[-1].regions &&
                       range->start == range[-1].start + range[-1].size;
        Shifted shifted = {run, range, follows ? old_start : range->start, {0}, {0}};
        Slice built;
        old_start = shifted.old_start + range->size;
        if (!file || !read_reference(build, &reader, path, &shifted.reference) ||
            !file_contents(&build->workspace, file, &built, &build->diagnostics) ||
            built.size != range->size)
            continue;
        old_start = shifted.old_start + (uint32_t)shifted.reference.size;
        if (!slice_equal(built, shifted.reference))
            shifted.edits = align(build->arena, built, range->cells, shifted.reference);
        if (shifted.old_start != range->start || has_shifted(shifted.edits))
            vec_push(build->arena, &finder->shifted, shifted);
    }
}

static bool has_changed(Build *build, const StepRun *run)
{
    Job reader = job_new(&build->workspace, &build->diagnostics, FIRST_STEP);
    vec_each (output, &run->job.outputs) {
        Slice reference;
        Slice built;
        if ((*output)->is_saved_range &&
            read_reference(build, &reader, (*output)->path, &reference) &&
            file_contents(&build->workspace, *output, &built, &build->diagnostics) &&
            count_differences(built, reference) > CHECKSUM_BYTES)
            return true;
    }
    return false;
}

// How far the byte at an address has moved.
static int64_t shift_at(const Shifted *shifted, uint32_t address)
{
    size_t was = align_trace_back(shifted->edits, address - shifted->range->start);
    return (int64_t)address - shifted->old_start - (int64_t)was;
}

static void add_label(Finder *finder, const Shifted *shifted, const Symbol *symbol)
{
    const Program *program = shifted->run->job.program;
    const SavedRange *range = shifted->range;
    uint32_t address = (uint32_t)symbol->value;
    const Move *block = NULL;
    vec_each (move, &program->moves)
        if (move->regions == symbol->region + 1 && address >= move->start && address < move->end)
            block = move;
    uint32_t saved_at = block ? block->destination + address - block->start : address;
    if (saved_at - range->start >= range->size || (block && block->destination < range->start) ||
        program->regions.items[symbol->region].clears !=
            program->regions.items[range->regions - 1].clears)
        return;
    // A block that is copied elsewhere to run moves only by what changes inside it.
    int64_t shift =
        shift_at(shifted, saved_at) - (block ? shift_at(shifted, block->destination) : 0);
    vec_push(finder->build->arena, &finder->labels,
             (Label){symbol, shifted, (uint32_t)(address - shift), false});
}

static void add_literals(Finder *finder, Literal literal, char mark)
{
    const char *start = literal.source.data;
    const char *end = start + literal.source.size;
    for (const char *c = start; (c = memchr(c, mark, (size_t)(end - c)));) {
        literal.digits = (Slice){++c, 0};
        for (literal.value = 0; hex_digit(*c) >= 0; c++, literal.digits.size++)
            literal.value = (literal.value << 4 | (uint32_t)hex_digit(*c)) & UINT16_MAX;
        if ((literal.digits.size != SHORT_DIGITS && literal.digits.size != LONG_DIGITS) ||
            literal.value % PAGE == 0)
            continue;
        const char *line = memrchr(start, '\n', (size_t)(c - start));
        line = line ? line + 1 : start;
        literal.before = slice_trim((Slice){line, (size_t)(literal.digits.data - 1 - line)});
        bool ends = strchr(literal.before.size == 3 ? "\n;\\:," : "\n;\\:", c[strspn(c, " \t")]);
        if (ends && literal.before.size && is_letter(literal.before.data[0]))
            vec_push(finder->build->arena, &finder->literals, literal);
    }
}

static void find_literals(Finder *finder, const StepRun *run)
{
    Build *build = finder->build;
    Job reader = job_new(&build->workspace, &build->diagnostics, run->job.step);
    const char *top = run->job.inputs.count ? run->job.inputs.items[0].path : "";
    const char *extension = strrchr(path_name(top), '.');
    Strings seen = {0};
    vec_each (input, &run->job.inputs) {
        Literal literal = {run, .path = input->path};
        if (!extension || !path_has_extension(input->path, extension) ||
            strings_contain(seen, input->path) ||
            job_try_read(&reader, input->path, &literal.source))
            continue;
        vec_push(build->arena, &seen, input->path);
        literal.source = text_normalise(build->arena, literal.source);
        add_literals(finder, literal, '&');
        add_literals(finder, literal, '$');
    }
}

static Mnemonic mnemonic_of(const Literal *literal)
{
    return literal->before.size == 3 ? isa_find(literal->before.data, CPU_65C02) : M_NONE;
}

static unsigned line_of(const Literal *literal)
{
    unsigned line = 1;
    for (const char *c = literal->source.data; c < literal->digits.data; c++)
        line += *c == '\n';
    return line;
}

static void correct(Finder *finder, const Literal *literal, uint32_t now, const char *what,
                    const Shifted *home)
{
    Build *build = finder->build;
    const char *digits = literal->digits.data + literal->digits.size - SHORT_DIGITS;
    Correction correction = {
        literal->run->job.step,
        {literal->path, (size_t)(digits - literal->source.data), SHORT_DIGITS,
         text_format(build->arena, "%04X", now)},
        text_format(build->arena, "%s:%u: &%04X is now &%04X, following %s in %s\n", literal->path,
                    line_of(literal), literal->value, now, what, path_name(home->range->name)),
    };
    vec_push(build->arena, &build->corrections, correction);
}

static void follow(Finder *finder, const Literal *literal, const Label *label)
{
    correct(finder, literal, (uint32_t)label->symbol->value, label->symbol->name, label->home);
}

// A script's output is named as its input is, less a part: "GAME.bin" from "GAME.plain.bin".
static bool is_made_from(Arena *arena, const char *path, const SavedRange *range)
{
    return text_starts(path_name(range->name), text_format(arena, "%s.", path_stem(arena, path)));
}

static void follow_exec_address(Finder *finder, const Literal *literal)
{
    Arena *arena = finder->build->arena;
    Slice rest = literal->before;
    Slice directive;
    Slice path;
    if (!slice_split(&rest, '"', &directive) || !slice_split(&rest, '"', &path) ||
        strcasecmp(slice_string(arena, slice_trim(directive)), "PUTFILE") != 0)
        return;
    Label *entry = NULL;
    vec_each (label, &finder->labels) {
        if ((label->was != literal->value && label->symbol->value != literal->value) ||
            !is_made_from(arena, slice_string(arena, path), label->home->range))
            continue;
        // It has not moved, or the user has seen to it.
        if (label->symbol->value == literal->value)
            return;
        entry = entry ? entry : label;
    }
    if (entry) {
        entry->is_entry = true;
        follow(finder, literal, entry);
    }
}

// Programs that take turns in memory may each have the label, at one address.
static bool is_still_there(Build *build, const Label *label)
{
    vec_each (run, &build->runs) {
        const Program *program = build_program(build, run, DETAIL_BYTES);
        for (size_t i = 0; program && i < program->symbols.count; i++) {
            const Symbol *symbol = program->symbols.items[i];
            if (symbol->is_label && symbol->value == label->was &&
                text_equal(symbol->name, label->symbol->name))
                return true;
        }
    }
    return false;
}

// "NAME = &1234" for a label of that name, or a jump to another file's exec address.
static bool follow_named_address(Finder *finder, const Literal *literal)
{
    Slice name = slice_trim(slice_part(literal->before, 0, literal->before.size - 1));
    bool assigns = literal->before.data[literal->before.size - 1] == '=';
    Mnemonic mnemonic = mnemonic_of(literal);
    if (!assigns && mnemonic != M_JMP && mnemonic != M_JSR)
        return false;
    vec_each (label, &finder->labels) {
        if (label->was == literal->value && label->symbol->value != literal->value &&
            label->home->run != literal->run &&
            (assigns ? slice_equal(name, slice_of(label->symbol->name)) &&
                           !is_still_there(finder->build, label)
                     : label->is_entry)) {
            follow(finder, literal, label);
            return true;
        }
    }
    return false;
}

static bool is_read(const Literal *literal)
{
    static const Mnemonic readers[] = {M_ADC, M_AND, M_CMP, M_EOR, M_JMP, M_JSR,
                                       M_LDA, M_LDX, M_LDY, M_ORA, M_SBC};
    for (size_t i = 0; i < COUNT(readers); i++)
        if (readers[i] == mnemonic_of(literal))
            return true;
    return false;
}

// An instruction that reads its own program means those bytes, if it is as it was in the reference.
// An address that is written to may as well mean the screen, or whatever is to be loaded next.
static void follow_own_address(Finder *finder, const Literal *literal)
{
    if (!is_read(literal))
        return;
    vec_each (other, &finder->literals)
        if (other->run == literal->run && other->value == literal->value &&
            mnemonic_of(other) != M_NONE && !is_read(other))
            return;
    const Program *program = literal->run->job.program;
    char operand[] = {(char)literal->value, (char)(literal->value >> 8)};
    vec_each (shifted, &finder->shifted) {
        uint32_t was = literal->value - shifted->old_start;
        if (shifted->run != literal->run || vec_last(&program->regions)->clears ||
            was >= shifted->reference.size ||
            !slice_contains(shifted->reference, (Slice){operand, sizeof operand}))
            continue;
        size_t now = shifted->range->start + align_follow(shifted->edits, was);
        if (now != literal->value)
            correct(finder, literal, (uint32_t)now, "the byte that it reads", shifted);
        return;
    }
}

bool addresses_follow(Build *build)
{
    size_t corrections = build->corrections.count;
    Finder finder = {.build = build};
    vec_each (run, &build->runs)
        if (build->plan.references && build->plan.keeps_layout && run->tool == &asm_tool &&
            has_changed(build, run))
            add_shifted_ranges(&finder, run);
    if (!finder.shifted.count)
        return false;
    vec_each (shifted, &finder.shifted)
        vec_each (symbol, &shifted->run->job.program->symbols)
            if ((*symbol)->is_label && (*symbol)->is_global)
                add_label(&finder, shifted, *symbol);
    vec_each (run, &build->runs)
        if (run->tool == &asm_tool)
            find_literals(&finder, run);
    vec_each (literal, &finder.literals)
        follow_exec_address(&finder, literal);
    vec_each (literal, &finder.literals)
        if (!follow_named_address(&finder, literal))
            follow_own_address(&finder, literal);
    return build->corrections.count > corrections;
}
