// A project's script patches and scrambles binaries at addresses that it holds as numbers, which go
// stale when code moves. This gives each number its current value, or says that it cannot.
#include "build/internal.h"

#include "base/options.h"
#include "base/path.h"
#include "verify/align.h"

#include <math.h>
#include <string.h>

enum {
    PAGE = 0x100,
    FURTHEST_MOVE = 0x4000, // beyond this, a name in a comment is taken for a coincidence
    NEAR_LABEL = 2,         // a constant this close to its label keeps its distance
    LOOK_AHEAD = 1024,
};

typedef struct {
    const char *path;
    const Program *program;
    const SavedRange *range;
} Subject;

struct Offsets {
    Build *build;
    StepRun *run;
    const Script *script;
    VEC(Subject) subjects; // the saved ranges that the script names
    Strings paths;
    VEC(const Program *) programs; // that made them, or made what they include
    bool as_referenced;            // they all equal their references, so nothing can have moved
};

// What a constant stands for.
typedef struct {
    const char *name;
    double value;
    const Program *program; // if the value is an address in it
} Meaning;

bool is_inner_address(const SavedRange *range, uint32_t value)
{
    return value % PAGE && value > range->start && value < range->start + MEMORY_SIZE;
}

bool follow_offset(Build *build, Job *job, const SavedRange *range, uint32_t was, uint32_t *now)
{
    Encoder *encoder = build->workspace.session->encoder;
    Slice reference;
    Slice built;
    if (!read_reference(build, job, workspace_clean(&build->workspace, range->name), &reference) ||
        was + 1 >= reference.size ||
        !encoder_wait(encoder, encoder_submit_range(encoder, range), &built,
                      &(Diagnostics){.arena = build->arena}))
        return false;
    size_t growth = built.size - MIN(built.size, reference.size);
    size_t shrinkage = reference.size - MIN(built.size, reference.size);
    Edits edits = align(build->arena, slice_part(built, 0, was + LOOK_AHEAD + growth), range->cells,
                        slice_part(reference, 0, was + LOOK_AHEAD + shrinkage));
    *now = (uint32_t)align_follow(edits, was);
    return *now < range->size;
}

static void add_program(Offsets *offsets, const StepRun *maker)
{
    Build *build = offsets->build;
    vec_each (program, &offsets->programs)
        if (*program == maker->job.program)
            return;
    vec_push(build->arena, &offsets->programs, maker->job.program);
    vec_each (input, &maker->job.inputs) {
        // A change to a source can move a label and no byte, so the sources are the script's inputs
        // too.
        if (input->from_tree) {
            vec_push(build->arena, &offsets->run->job.inputs, *input);
        } else if (input->found) {
            const SavedRange *range = NULL;
            const File *included = workspace_find(&build->workspace, input->found, maker->job.step);
            const StepRun *earlier = build_find_range(build, included, DETAIL_BYTES, &range);
            if (earlier)
                add_program(offsets, earlier);
        }
    }
}

Offsets *offsets_new(Build *build, StepRun *run, const Script *script)
{
    Offsets *offsets = NEW(build->arena, Offsets);
    *offsets = (Offsets){build, run, script, .as_referenced = true};
    VEC(File *) named = {0};
    vec_each (version, &build->workspace.versions) {
        File *file = *version;
        Slice contents;
        Slice reference;
        if (!build->follows_offsets || !script->constants.count ||
            !script_takes_range(build, script, file))
            continue;
        if (!file_contents(&build->workspace, file, &contents, &build->diagnostics))
            return NULL;
        offsets->as_referenced &= read_reference(build, &run->job, file->path, &reference) &&
                                  slice_equal(contents, reference);
        vec_push(build->arena, &named, file);
    }
    for (size_t i = 0; i < named.count && !offsets->as_referenced; i++) {
        Subject subject = {.path = named.items[i]->path};
        const StepRun *maker =
            build_find_range(build, named.items[i], DETAIL_BYTES, &subject.range);
        if (!maker)
            continue;
        subject.program = maker->job.program;
        vec_push(build->arena, &offsets->subjects, subject);
        vec_push(build->arena, &offsets->paths, subject.path);
        add_program(offsets, maker);
    }
    return offsets;
}

// Several programs may use one name. The value nearest the script's own is the one meant.
static void consider(Meaning *best, Meaning other, uint32_t old)
{
    if (other.value >= 0 && other.value <= INT32_MAX &&
        (!best->name || fabs(other.value - old) < fabs(best->value - old)))
        *best = other;
}

static Slice caption_name(Slice caption)
{
    caption = slice_trim(caption);
    caption.size -= caption.size && caption.data[caption.size - 1] == '=';
    return slice_trim(caption);
}

// Looks among the global symbols, if `symbols`, and the captions of printed values.
static void look_up(const Offsets *offsets, Slice name, bool symbols, uint32_t old, Meaning *best)
{
    const char *text = slice_string(offsets->build->arena, name);
    vec_each (item, &offsets->programs) {
        const Program *program = *item;
        vec_each (printed, &program->printed)
            if (slice_equal(caption_name(printed->caption), name))
                consider(best, (Meaning){text, printed->value, symbols ? program : NULL}, old);
        vec_each (symbol, &program->symbols)
            if (symbols && (*symbol)->name[0] == text[0] && (*symbol)->is_global &&
                text_equal((*symbol)->name, text))
                consider(best, (Meaning){text, (*symbol)->value, program}, old);
    }
}

// Where the byte that a constant pointed at in the reference is now, if that is close to the
// meaning.
static bool find_old_byte(const Offsets *offsets, Meaning meaning, uint32_t old, uint32_t *address,
                          bool *labelled)
{
    vec_each (subject, &offsets->subjects) {
        const SavedRange *range = subject->range;
        uint32_t now = 0;
        if (subject->program == meaning.program && old >= range->start &&
            follow_offset(offsets->build, &offsets->run->job, range, old - range->start, &now) &&
            fabs(range->start + now - meaning.value) <= NEAR_LABEL) {
            *address = range->start + now;
            *labelled = range->cells[now] & CELL_LABELLED;
            return true;
        }
    }
    return false;
}

// A constant may rightly lie just off its label. If so, the byte that it pointed at still does.
static uint32_t keep_distance(const Offsets *offsets, Meaning meaning, uint32_t old)
{
    uint32_t address = 0;
    bool labelled = false;
    return find_old_byte(offsets, meaning, old, &address, &labelled) && !labelled
               ? address
               : (uint32_t)meaning.value;
}

// A comment's words may be plain English. So a symbol among them counts only if the references show
// that the constant was its value.
static Meaning find_word_of_comment(const Offsets *offsets, const Constant *constant)
{
    for (const char *c = slice_string(offsets->build->arena, constant->comment); *c;) {
        size_t size = 0;
        while (is_word_character(c[size]) || (size && c[size] == '%'))
            size++;
        Meaning meaning = {0};
        uint32_t address = 0;
        bool labelled = false;
        if (size)
            look_up(offsets, (Slice){c, size}, true, constant->value, &meaning);
        if (meaning.name && (meaning.value == constant->value ||
                             find_old_byte(offsets, meaning, constant->value, &address, &labelled)))
            return meaning;
        c += MAX(size, (size_t)1);
    }
    return (Meaning){0};
}

// By a PRINT of the constant's name, or by a symbol or PRINT that its comment names.
static Meaning find_meaning(const Offsets *offsets, const Constant *constant)
{
    Meaning best = {0};
    // A small number is a key, a count or the start of a sum.
    if (constant->value < PAGE)
        return best;
    look_up(offsets, slice_of(constant->name), false, constant->value, &best);
    if (!best.name && constant->comment.size)
        look_up(offsets, constant->comment, true, constant->value, &best);
    if (best.name && fabs(best.value - constant->value) <= FURTHEST_MOVE)
        return best;
    return find_word_of_comment(offsets, constant);
}

// binding = "keep" | term { ("+" | "-") term }, where a term is a symbol or a number
static bool evaluate_binding(const Offsets *offsets, const Entry *entry, uint32_t old,
                             uint32_t *value)
{
    Build *build = offsets->build;
    double sum = text_equal(entry->value, "keep") ? old : 0;
    for (const char *c = entry->value; *c && !text_equal(entry->value, "keep");) {
        double sign = *c == '-' ? -1 : 1;
        c += *c == '-' || *c == '+';
        Slice term = slice_trim((Slice){c, strcspn(c, "+-")});
        c += strcspn(c, "+-");
        uint32_t number = 0;
        Meaning meaning = {0};
        if (options_number(slice_string(build->arena, term), &number))
            meaning = (Meaning){"", number, NULL};
        else
            look_up(offsets, term, true, old, &meaning);
        if (!meaning.name)
            return report_error(
                &build->diagnostics, entry->at,
                "'%.*s' is not a top-level symbol of any source whose files %s names",
                SLICE_ARGS(term), offsets->script->path);
        sum += sign * meaning.value;
    }
    if (sum < 0 || sum > INT32_MAX)
        return report_error(&build->diagnostics, entry->at,
                            "this comes to %.0f, which is no offset", sum);
    *value = (uint32_t)sum;
    return true;
}

static bool report_doubt(const Offsets *offsets, const Constant *constant, const char *evidence)
{
    Build *build = offsets->build;
    report_error(&build->diagnostics, constant->at, "lave cannot tell what '%s' should be now: %s",
                 constant->name, evidence);
    report_note(
        &build->diagnostics, NOWHERE,
        "under [offsets] in lave.ini, write '%s = LABEL', '%s = LABEL - START' or '%s = keep'",
        constant->name, constant->name, constant->name);
    return false;
}

static bool starts_as_data(const SavedRange *range, uint32_t size)
{
    for (uint32_t i = 0; i <= size; i++)
        if (range->cells[i] & CELL_OPCODE)
            return false;
    return true;
}

// A constant that stands for nothing known must not index a byte that has moved.
static bool check_unbound(const Offsets *offsets, const Constant *constant)
{
    Build *build = offsets->build;
    Job *job = &offsets->run->job;
    const char *indexed =
        script_file_indexed_by(build->arena, offsets->script, constant, offsets->paths);
    vec_each (subject, &offsets->subjects) {
        const SavedRange *range = subject->range;
        const char *name = path_name(subject->path);
        Slice reference;
        if (!indexed || constant->value % PAGE == 0 ||
            !read_reference(build, job, subject->path, &reference))
            continue;
        if (reference.size == constant->value && range->size != reference.size)
            return report_doubt(offsets, constant,
                                text_format(build->arena,
                                            "it was the length of '%s', which is now 0x%X", name,
                                            range->size));
        bool is_address = is_inner_address(range, constant->value);
        uint32_t was = constant->value - (is_address ? range->start : 0);
        uint32_t now = was;
        if (subject->path != indexed || (!is_address && was >= PAGE) ||
            !follow_offset(build, job, range, was, &now) || now == was ||
            !(is_address || range->cells[now] & CELL_LABELLED || starts_as_data(range, now)))
            continue;
        return report_doubt(offsets, constant,
                            text_format(build->arena, "what it pointed at in '%s' has moved by %+d",
                                        name, (int)now - (int)was));
    }
    return true;
}

static const Entry *find_binding(const Offsets *offsets, const Constant *constant)
{
    vec_each (entry, &offsets->build->plan.offsets)
        if (text_equal(entry->name, constant->name))
            return entry;
    return NULL;
}

bool offsets_check_names(Build *build)
{
    Job reader = job_new(&build->workspace, &build->diagnostics, SIZE_MAX);
    vec_each (entry, &build->plan.offsets) {
        Suggestion suggestion = {.word = entry->name};
        bool known = false;
        vec_each (run, &build->runs) {
            const Script *script =
                run->kind == STEP_SCRIPT ? script_of_step(build, run, &reader) : NULL;
            for (size_t i = 0; script && i < script->constants.count; i++) {
                known |= text_equal(script->constants.items[i].name, entry->name);
                suggestion_offer(&suggestion, script->constants.items[i].name);
            }
        }
        if (!known)
            return report_error(&build->diagnostics, entry->at,
                                "no script of this build has a constant '%s'%s", entry->name,
                                suggestion_text(build->arena, &suggestion));
    }
    return true;
}

bool offsets_check_literals(Offsets *offsets)
{
    vec_each (constant, &offsets->script->constants)
        if (!offsets->as_referenced && constant->is_literal && !find_binding(offsets, constant) &&
            !check_unbound(offsets, constant))
            return false;
    return true;
}

bool offsets_value(Offsets *offsets, const Constant *constant, uint32_t *value)
{
    *value = constant->value;
    if (offsets->as_referenced)
        return true;
    const Entry *binding = find_binding(offsets, constant);
    Meaning meaning =
        binding ? (Meaning){binding->value, 0, NULL} : find_meaning(offsets, constant);
    if (binding && !evaluate_binding(offsets, binding, constant->value, value))
        return false;
    if (!meaning.name)
        return check_unbound(offsets, constant);
    if (!binding && meaning.value != constant->value)
        *value = keep_distance(offsets, meaning, constant->value);
    if (*value == constant->value)
        return true;
    Job *job = &offsets->run->job;
    const Script *script = offsets->script;
    job_alter(job, (Alteration){script->path, (size_t)(constant->text.data - script->text.data),
                                constant->text.size, text_format(job->arena, "0x%04X", *value)});
    buffer_format(&job->notes, "%s:%u: %s is now 0x%04X, not 0x%04X, following %s\n", script->path,
                  constant->at.line, constant->name, *value, constant->value,
                  !binding && !meaning.program ? "the source's PRINT" : meaning.name);
    return true;
}
