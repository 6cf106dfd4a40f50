// Explains a mismatch in terms of the source. Only saved ranges are looked at: what a script makes
// of them, encrypted or not, differs only because they do.
#include "build/internal.h"

#include "base/path.h"
#include "verify/describe.h"

enum { MOST_EDITS_SHOWN = 3, MOST_FILES_SHOWN = 8 };

typedef struct {
    const FileCheck *check;
    const Program *program;
    const SavedRange *range;
    Edits edits; // those that change the length
} Suspect;

// Bytes that INCBIN took from another file of this build are that file's to explain.
static bool is_second_hand(const Build *build, const Placed *owner)
{
    return owner && owner->kind == PLACED_BINARY &&
           workspace_find(&build->workspace, workspace_clean(&build->workspace, owner->name),
                          SIZE_MAX);
}

static const Placed *owner_near(const Suspect *suspect, size_t offset)
{
    return program_owner(suspect->program, suspect->range,
                         MIN(offset, suspect->range->size - (size_t)1));
}

static void report_at(Build *build, const Suspect *suspect, size_t offset, const char *what)
{
    const Program *program = suspect->program;
    const Placed *owner = owner_near(suspect, offset);
    const Symbol *label = owner ? program_label_before(program, owner) : NULL;
    Buffer place = buffer_new(build->arena);
    buffer_format(&place, "offset &%04zX", offset);
    if (label)
        buffer_format(&place, owner->address > label->value ? ", %s+%.0f" : ", %s", label->name,
                      owner->address - label->value);
    Position at = owner ? program_outermost(program, owner)->position : suspect->range->position;
    report_error(&build->diagnostics, program_locate(program, at), "'%s' differs (%s): %s",
                 path_name(suspect->check->path), place.data, what);
}

static void explain_edits(Build *build, const Suspect *suspect)
{
    for (size_t i = 0; i < MIN(suspect->edits.count, (size_t)MOST_EDITS_SHOWN); i++) {
        Edit edit = suspect->edits.items[i];
        report_at(build, suspect, edit.built,
                  text_format(build->arena, "%s %s; what follows moved",
                              describe_edit(build->arena, edit),
                              edit.built_size ? "here" : "before this"));
    }
    if (suspect->edits.count > MOST_EDITS_SHOWN)
        report_note(&build->diagnostics, NOWHERE, "and %zu more such edits in '%s'",
                    suspect->edits.count - MOST_EDITS_SHOWN, path_name(suspect->check->path));
}

static bool explain_first_difference(Build *build, const Suspect *suspect)
{
    Arena *arena = build->arena;
    Code built = {suspect->check->contents, suspect->range->start};
    Code expected = {suspect->check->expected, suspect->range->start};
    size_t shared = MIN(built.bytes.size, expected.bytes.size);
    size_t offset = 0;
    while (offset < shared && (built.bytes.data[offset] == expected.bytes.data[offset] ||
                               is_second_hand(build, owner_near(suspect, offset))))
        offset++;
    if (offset == shared)
        return false;
    const Placed *owner = owner_near(suspect, offset);
    bool is_instruction = owner && owner->kind == PLACED_INSTRUCTION;
    while (is_instruction && offset && owner_near(suspect, offset - 1) == owner)
        offset--;
    const Opcodes *opcodes =
        encoder_opcodes(build->workspace.session->encoder, &build->diagnostics);
    size_t count = count_differences(built.bytes, expected.bytes);
    report_at(build, suspect, offset,
              text_format(arena, "expected %s, built %s%s",
                          describe_bytes(arena, expected, offset, 1, opcodes, is_instruction),
                          describe_bytes(arena, built, offset, 1, opcodes, is_instruction),
                          count > 1 ? text_format(arena, "; %zu bytes differ in all", count) : ""));
    return true;
}

static bool find_suspect(Build *build, const FileCheck *check, Suspect *suspect)
{
    *suspect = (Suspect){.check = check};
    const StepRun *run =
        check->file && check->reference == DIFFERENT && check->expected.data
            ? build_find_range(build, check->file, DETAIL_STATEMENTS, &suspect->range)
            : NULL;
    if (!run || !suspect->range->size || suspect->range->size != check->contents.size)
        return false;
    suspect->program = run->job.program;
    Edits edits = align(build->arena, check->contents, suspect->range->cells, check->expected);
    ptrdiff_t growth = (ptrdiff_t)check->contents.size - (ptrdiff_t)check->expected.size;
    vec_each (edit, &edits) {
        const Placed *owner = owner_near(suspect, edit->built);
        const Placed *before = owner_near(suspect, edit->built - (edit->built > 0));
        bool absorbed = (owner && (owner->elastic || owner->kind == PLACED_PADDING)) ||
                        (before && before->elastic);
        // In a file of unchanged length, code can have moved only into padding.
        if (edit->built_size != edit->expected_size && !absorbed && !is_second_hand(build, owner) &&
            (growth || suspect->range->padding || edits.count > 1))
            vec_push(build->arena, &suspect->edits, *edit);
    }
    return true;
}

void explain_mismatch(Build *build)
{
    VEC(Suspect) suspects = {0};
    vec_each (check, &build->checks) {
        Suspect suspect;
        if (find_suspect(build, *check, &suspect))
            vec_push(build->arena, &suspects, suspect);
    }
    size_t explained = 0;
    vec_each (suspect, &suspects)
        if (suspect->edits.count && explained++ < MOST_FILES_SHOWN)
            explain_edits(build, suspect);
    // Once code has moved, a changed operand elsewhere in its program is only to be expected.
    vec_each (suspect, &suspects) {
        bool moved = false;
        vec_each (other, &suspects)
            moved |= other->program == suspect->program && other->edits.count;
        if (!moved && explained < MOST_FILES_SHOWN)
            explained += explain_first_difference(build, suspect);
    }
}
