#include "verify/align.h"

#include <string.h>

// How many bytes besides operands must agree, and how far to look, for each kind of edit.
enum {
    AGREEMENT = 12,
    STRONG_AGREEMENT = 32,
    SMALL_CHANGE = 8,
    LARGE_CHANGE = 256,
    LONGEST_INSERTION = 16 << 10,
    LONGEST_REWRITE = 512,
    MOST_TRIES = 20 * 1000 * 1000, // for files that have little in common
};

typedef struct {
    Slice built;
    Slice expected;
    const bool *is_operand;
    size_t tries;
} Aligner;

// Whether the two agree again after the edit. Reaching both ends together counts.
static bool agrees_after(Aligner *aligner, Edit edit, size_t needed)
{
    size_t i = edit.built + edit.built_size;
    size_t j = edit.expected + edit.expected_size;
    aligner->tries++;
    if (i < aligner->built.size && aligner->is_operand[i])
        return false;
    for (; i < aligner->built.size && j < aligner->expected.size; i++, j++) {
        if (aligner->is_operand[i])
            continue;
        if (aligner->built.data[i] != aligner->expected.data[j])
            return false;
        if (!--needed)
            return true;
    }
    return i == aligner->built.size && j == aligner->expected.size;
}

static bool try_sizes(Aligner *aligner, Edit *edit, size_t built, size_t expected, size_t needed)
{
    edit->built_size = built;
    edit->expected_size = expected;
    return agrees_after(aligner, *edit, needed);
}

// Tries the likeliest kinds of edit first.
static bool find_extent(Aligner *aligner, Edit *edit)
{
    if (aligner->tries > MOST_TRIES)
        return false;
    for (size_t size = 1; size <= SMALL_CHANGE; size++)
        if (try_sizes(aligner, edit, size, size, AGREEMENT))
            return true;
    for (size_t size = 1; size <= LONGEST_INSERTION; size++) {
        if (try_sizes(aligner, edit, size, 0, STRONG_AGREEMENT) ||
            try_sizes(aligner, edit, 0, size, STRONG_AGREEMENT))
            return true;
        if (size <= LARGE_CHANGE && try_sizes(aligner, edit, size, size, AGREEMENT))
            return true;
        for (size_t other = 0; size <= LONGEST_REWRITE && other < size; other++)
            if (try_sizes(aligner, edit, size, other, STRONG_AGREEMENT) ||
                try_sizes(aligner, edit, other, size, STRONG_AGREEMENT))
                return true;
    }
    return false;
}

// An instruction put before another of the same form is noticed one instruction late.
static Edit slide_back(const Aligner *aligner, Edit edit, size_t floor)
{
    size_t size = edit.built_size + edit.expected_size;
    if ((edit.built_size && edit.expected_size) || edit.built < floor + size ||
        edit.expected < size)
        return edit;
    const char *built = aligner->built.data + edit.built - size;
    const char *expected = aligner->expected.data + edit.expected - size;
    if (memcmp(built, expected, size) != 0 &&
        memcmp(built + edit.built_size, expected + edit.expected_size, size) == 0) {
        edit.built -= size;
        edit.expected -= size;
    }
    return edit;
}

static const bool *find_operands(Arena *arena, const Cell *cells, size_t count)
{
    bool *is_operand = NEW_ARRAY(arena, bool, count + 2);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 1; cells[i] & CELL_OPCODE && k < form_size(cell_form(cells[i])); k++)
            is_operand[i + k] = true;
    return is_operand;
}

Edits align(Arena *arena, Slice built, const Cell *cells, Slice expected)
{
    Aligner aligner = {built, expected, find_operands(arena, cells, built.size), 0};
    Edits edits = {0};
    size_t floor = 0;
    for (size_t i = 0, j = 0; i < built.size || j < expected.size;) {
        if (i < built.size && j < expected.size &&
            (aligner.is_operand[i] || built.data[i] == expected.data[j])) {
            i++, j++;
            continue;
        }
        Edit edit = {.built = i, .expected = j};
        if (i == built.size || j == expected.size || !find_extent(&aligner, &edit))
            edit = (Edit){i, built.size - i, j, expected.size - j};
        vec_push(arena, &edits, slide_back(&aligner, edit, floor));
        floor = i += edit.built_size;
        j += edit.expected_size;
    }
    return edits;
}

const Cell *align_guess_cells(Arena *arena, Slice bytes, const Opcodes *opcodes)
{
    Cell *cells = NEW_ARRAY(arena, Cell, bytes.size);
    for (size_t i = 0; i < bytes.size;) {
        Form form = opcodes->form_of[slice_bytes(bytes)[i]];
        if (form != FORM_NONE)
            cells[i] = CELL_OPCODE | form;
        i += form == FORM_NONE ? 1 : form_size(form);
    }
    return cells;
}

static size_t translate(Edits edits, size_t offset, bool backwards)
{
    size_t result = offset;
    vec_each (item, &edits) {
        Edit edit = backwards
                        ? (Edit){item->expected, item->expected_size, item->built, item->built_size}
                        : *item;
        if (offset < edit.expected)
            break;
        size_t into = offset - edit.expected;
        result =
            edit.built + (into < edit.expected_size ? MIN(into, edit.built_size)
                                                    : into - edit.expected_size + edit.built_size);
    }
    return result;
}

size_t align_follow(Edits edits, size_t expected)
{
    return translate(edits, expected, false);
}

size_t align_trace_back(Edits edits, size_t built)
{
    return translate(edits, built, true);
}
