// The directives that emit data and padding.
#include "dialect/assembler.h"

#include <string.h>

enum { FIRST_MAPPED = ' ', LAST_MAPPED = '~', DELETE = 127 };

static void emit_bytes(Assembler *a, PlacedKind kind, Slice bytes, const char *name)
{
    Placed *placed = place(a, kind, (uint32_t)bytes.size);
    if (placed) {
        placed->text = bytes.data;
        placed->name = name;
    }
    Cell *cells = claim(a, (uint32_t)bytes.size);
    for (size_t i = 0; cells && i < bytes.size; i++)
        cells[i] = (i ? 0 : cells[0]) | slice_bytes(bytes)[i];
}

static void emit_string(Assembler *a, Position at, Slice text)
{
    a->impure = true;
    char *mapped = arena_alloc(a->arena, text.size);
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = slice_bytes(text)[i];
        mapped[i] = (char)a->character_map[c];
        if (c && (c < FIRST_MAPPED || c > DELETE))
            warn(a, at, "this emits the byte &%02X, where BeebAsm emits junk", c);
    }
    spend(a, text.size);
    emit_bytes(a, PLACED_STRING, (Slice){mapped, text.size}, NULL);
}

static void emit_number(Assembler *a, Position at, Value value, uint32_t size)
{
    int32_t number = 0;
    // Any negative number wraps.
    if (to_integer(a, at, value, &number) && size < 4 && number >= 1 << 8 * size)
        fail(a, at, "%d (&%X) does not fit in %s", number, (unsigned)number,
             size == 1 ? "a byte" : "two bytes");
    if (size == 1 && value.number > INT32_MAX && number & 0xFF)
        warn(a, at, "this emits the low byte, &%02X, where BeebAsm emits 0", number & 0xFF);
    Placed *placed = place(a, PLACED_NUMBER, size);
    if (placed) {
        placed->value = number;
        placed->term = value.term;
    }
    Cell *cells = claim(a, size);
    if (!cells)
        return;
    cells[0] |= number & 0xFF;
    for (uint32_t i = 1; i < size; i++)
        cells[i] = (uint32_t)number >> 8 * i & 0xFF;
}

void run_data(Assembler *a, const Statement *statement)
{
    uint32_t size = statement->kind == S_EQUD ? 4 : statement->kind == S_EQUW ? 2 : 1;
    const Op *cursor = statement->arguments;
    for (uint32_t i = 0; i < statement->count && !a->stopped; i++) {
        Position at = cursor->position;
        Value value;
        evaluate(a, &cursor, &value);
        if (value.string && size == 1)
            emit_string(a, at, *value.string);
        else
            emit_number(a, at, value, size);
    }
}

void run_incbin(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Slice path;
    Slice contents;
    if (require_string(a, &cursor, &path) &&
        read_input(a, statement->arguments->position, path, &contents))
        emit_bytes(a, PLACED_BINARY, contents, path.data);
}

static void emit_zeros(Assembler *a, PlacedKind kind, uint32_t size, int32_t value, bool elastic)
{
    bool was_elastic = a->elastic;
    a->elastic |= elastic;
    Placed *placed = place(a, kind, size);
    if (placed)
        placed->value = value;
    Cell *cells = claim(a, size);
    a->elastic = was_elastic;
    if (cells)
        memset(cells + 1, 0, (size - 1) * sizeof(Cell));
}

void run_skip(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    int32_t size = 0;
    a->read_address = false;
    if (!require_integer(a, &cursor, &size))
        return;
    if (size >= 0)
        emit_zeros(a, PLACED_SKIP, (uint32_t)size, size, a->read_address);
    else
        fail(a, statement->arguments->position, "SKIP cannot go back, and this is %d%s", size,
             a->read_address ? "; the code before it is that many bytes too long" : "");
}

void run_skipto(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t target = 0;
    if (!require_in_range(a, &cursor, "an address", MEMORY_SIZE, &target))
        return;
    if (target >= a->address)
        emit_zeros(a, PLACED_PADDING, target - a->address, (int32_t)target, true);
    else if (!a->doubtful)
        fail(a, statement->position, "the code before this SKIPTO passes &%04X by %u byte%s",
             target, a->address - target, plural(a->address - target));
}

void run_align(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    int32_t unit = 0;
    if (!require_integer(a, &cursor, &unit))
        return;
    if (unit > 0 && (unit & (unit - 1)) == 0)
        emit_zeros(a, PLACED_ALIGNMENT, -a->address & (uint32_t)(unit - 1), unit, true);
    else
        fail(a, statement->arguments->position, "ALIGN takes a power of two, not %d", unit);
}

static bool require_character(Assembler *a, const Op **cursor, uint32_t lowest, uint32_t *code)
{
    Position at = (*cursor)->position;
    return require_in_range(a, cursor, "a mapped character", LAST_MAPPED, code) &&
           (*code >= lowest || fail(a, at, "this character must be at least &%X", lowest));
}

void run_mapchar(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t first = 0;
    uint32_t to = 0;
    if (!require_character(a, &cursor, FIRST_MAPPED, &first))
        return;
    uint32_t last = first;
    if ((statement->count == 3 && !require_character(a, &cursor, first, &last)) ||
        !require_in_range(a, &cursor, "a character's code", UINT8_MAX, &to))
        return;
    while (first <= last)
        a->character_map[first++] = (uint8_t)to++;
}

void run_randomize(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Value value;
    int32_t seed = 0;
    evaluate(a, &cursor, &value);
    to_integer(a, statement->arguments->position, value, &seed);
    random_seed(a, (uint32_t)seed);
    a->seeded = true;
}
