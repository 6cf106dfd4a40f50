// Variables, arrays and indirection. A table finds each name; its value lies in the heap, at the
// address that real BASIC would give it.
#include "interpreter/machine.h"

enum { LINK_SIZE = 2, STRING_HEADROOM = 8, LARGEST_SUBSCRIPT = 0x3FFF };
enum { DESCRIPTOR_CAPACITY = 2, DESCRIPTOR_LENGTH = 3 };

void clear_variables(Machine *m)
{
    record_variables(m);
    m->generation++;
    m->defined.count = 0;
    m->heap = m->lomem;
}

static uint16_t allocate(Machine *m, uint64_t size, ErrorNumber when_full)
{
    uint32_t start = m->heap;
    if (start + size > m->himem)
        raise_error(m, when_full, "%sthe variables would pass HIMEM, at &%04X",
                    when_full == ERROR_FATAL ? "No room: " : "", m->himem);
    if (start < m->top && start + size > m->page)
        raise_error(m, ERROR_FATAL,
                    "the variables at &%04X lie inside the program; lower PAGE with --page", start);
    m->heap += (uint32_t)size;
    return (uint16_t)start;
}

static uint16_t allocate_zeroed(Machine *m, uint64_t size, ErrorNumber when_full)
{
    uint16_t start = allocate(m, size, when_full);
    for (uint32_t address = start; address < m->heap; address++)
        memory_set(m, address, 0, 1);
    spend(m, size / 8);
    return start;
}

Slice take_name(Machine *m)
{
    const uint8_t *start = m->cursor;
    const uint8_t *end = start;
    if (start[0] == '@' && start[1] == '%')
        end++;
    else if (!is_basic_name_character(*start) || is_digit(*start))
        return SLICE("");
    while (is_basic_name_character(*end))
        end++;
    end += *end == '%' || *end == '$';
    end += *end == '(';
    m->cursor = end;
    m->steps += (size_t)(end - start) / 8;
    return (Slice){(const char *)start, (size_t)(end - start)};
}

static bool is_array(Slice name)
{
    return name.data[name.size - 1] == '(';
}

static PlaceKind kind_of(Slice name)
{
    char suffix = name.data[name.size - 1 - is_array(name)];
    return suffix == '%' ? PLACE_INTEGER : suffix == '$' ? PLACE_STRING : PLACE_REAL;
}

static uint32_t size_of(PlaceKind kind)
{
    return kind == PLACE_REAL ? REAL_SIZE : sizeof(int32_t);
}

Variable *find_variable(Machine *m, Slice name)
{
    Variable *variable = table_get(&m->variables, name);
    return variable && variable->generation == m->generation ? variable : NULL;
}

Variable *create_variable(Machine *m, Slice name, uint32_t size)
{
    Variable *variable = table_get(&m->variables, name);
    if (!variable) {
        variable = NEW(m->arena, Variable);
        variable->name = (Slice){slice_string(m->arena, name), name.size};
        table_entry(m->arena, &m->variables, variable->name)->value = variable;
    }
    // A link, then the name without its first character, and a zero byte.
    uint16_t entry = allocate_zeroed(m, LINK_SIZE + name.size + size, ERROR_FATAL);
    for (uint32_t i = 1; i < name.size; i++)
        memory_set(m, entry + LINK_SIZE + i - 1, slice_bytes(variable->name)[i], 1);
    variable->generation = m->generation;
    variable->address = (uint16_t)(m->heap - size);
    variable->position = m->detailed ? position_of(m, m->statement) : 0;
    vec_push(m->arena, &m->defined, variable);
    return variable;
}

void raise_undefined(Machine *m, Slice name)
{
    if (m->handler)
        raise_error(m, ERROR_NO_VARIABLE, "'%.*s'", SLICE_ARGS(name));
    Suggestion suggestion = {.word = slice_string(m->arena, name)};
    vec_each (variable, &m->defined)
        if (is_basic_name_character((*variable)->name.data[0]))
            suggestion_offer(&suggestion, (*variable)->name.data);
    raise_error(m, ERROR_NO_VARIABLE, "'%s'%s", suggestion.word,
                suggestion_text(m->arena, &suggestion));
}

static uint16_t take_element(Machine *m, Slice name)
{
    const Variable *array = find_variable(m, name);
    if (!array)
        raise_error(m, ERROR_ARRAY, "no DIM has made %.*s)", SLICE_ARGS(name));
    uint32_t index = 0;
    for (unsigned i = 0; i < array->dimensions; i++) {
        if (i && !take(m, ','))
            raise_error(m, ERROR_ARRAY, "%.*s) has %u dimensions", SLICE_ARGS(name),
                        array->dimensions);
        int32_t subscript = evaluate_integer(m);
        if (subscript < 0 || subscript >= array->sizes[i])
            raise_error(m, ERROR_SUBSCRIPT, "%d is not from 0 to %d", subscript,
                        array->sizes[i] - 1);
        index = index * array->sizes[i] + (uint32_t)subscript;
    }
    expect_bracket(m);
    return (uint16_t)(array->address + index * size_of(kind_of(name)));
}

static Place take_indirection(Machine *m, int32_t base)
{
    uint8_t sign = *m->cursor++;
    uint16_t address = (uint16_t)((uint32_t)base + (uint32_t)evaluate_integer_factor(m));
    if (sign == '$' && address <= UINT8_MAX)
        raise_error(m, ERROR_STRING_RANGE, "a string cannot be in zero page");
    return (Place){sign == '?' ? PLACE_BYTE : sign == '!' ? PLACE_WORD : PLACE_TEXT, address};
}

Lookup take_place(Machine *m, Place *place)
{
    uint8_t first = next(m);
    if (first == '?' || first == '!' || first == '$') {
        *place = take_indirection(m, 0);
        return NAME_FOUND;
    }
    Slice name = take_name(m);
    if (!name.size)
        return NAME_ABSENT;
    place->kind = kind_of(name);
    if (name.size == 2 && place->kind == PLACE_INTEGER && first <= 'Z') {
        place->address = resident_address((char)first);
    } else if (is_array(name)) {
        place->address = take_element(m, name);
    } else {
        const Variable *variable = find_variable(m, name);
        if (!variable)
            return NAME_UNDEFINED;
        place->address = variable->address;
    }
    if (place->kind != PLACE_STRING && (*m->cursor == '?' || *m->cursor == '!')) {
        Value base;
        fetch(m, *place, &base);
        *place = take_indirection(m, as_integer(m, &base));
    }
    return NAME_FOUND;
}

Place take_target(Machine *m)
{
    next(m);
    const uint8_t *start = m->cursor;
    Place place = {0};
    Lookup lookup = take_place(m, &place);
    if (lookup == NAME_ABSENT)
        raise_expecting(m, ERROR_SYNTAX, "a variable");
    if (lookup == NAME_FOUND)
        return place;
    Slice name = {(const char *)start, (size_t)(m->cursor - start)};
    if (*m->cursor == '?' || *m->cursor == '!')
        raise_undefined(m, name);
    return (Place){place.kind, create_variable(m, name, size_of(place.kind))->address};
}

void fetch(Machine *m, Place place, Value *value)
{
    switch (place.kind) {
    case PLACE_INTEGER:
        set_integer(value, (int32_t)memory_get(m, place.address, 4));
        break;
    case PLACE_REAL:
        value->type = TYPE_REAL;
        value->real = real_unpack(m->memory->bytes + place.address);
        break;
    case PLACE_STRING: {
        uint32_t start = memory_get(m, place.address, 2);
        uint32_t length = memory_get(m, place.address + DESCRIPTOR_LENGTH, 1);
        set_text(m, value,
                 slice_part((Slice){(const char *)m->memory->bytes, MEMORY_SIZE}, start, length));
        break;
    }
    case PLACE_BYTE:
    case PLACE_WORD:
        set_integer(value, (int32_t)peek(m, place.address, place.kind == PLACE_BYTE ? 1 : 4));
        break;
    case PLACE_TEXT:
        peek_text(m, place.address, value);
        break;
    }
}

// A string that outgrows its room gets more at the top of the heap, where it may already be.
static void assign_string(Machine *m, uint16_t descriptor, Slice text)
{
    uint32_t start = memory_get(m, descriptor, 2);
    uint32_t capacity = memory_get(m, descriptor + DESCRIPTOR_CAPACITY, 1);
    uint32_t length = (uint32_t)text.size;
    if (length > capacity) {
        uint32_t wanted = length < STRING_HEADROOM ? length : length + STRING_HEADROOM;
        wanted = MIN(wanted, (uint32_t)LONGEST_STRING);
        if (start + capacity == m->heap)
            allocate(m, wanted - capacity, ERROR_FATAL);
        else
            start = allocate(m, wanted, ERROR_FATAL);
        memory_set(m, descriptor, start, 2);
        memory_set(m, descriptor + DESCRIPTOR_CAPACITY, wanted, 1);
    }
    memory_set(m, descriptor + DESCRIPTOR_LENGTH, length, 1);
    for (uint32_t i = 0; i < length; i++)
        memory_set(m, start + i, slice_bytes(text)[i], 1);
    spend(m, length / 8);
}

void assign(Machine *m, Place place, const Value *value)
{
    switch (place.kind) {
    case PLACE_INTEGER:
        memory_set(m, place.address, (uint32_t)as_integer(m, value), 4);
        break;
    case PLACE_REAL: {
        uint8_t bytes[REAL_SIZE];
        real_pack(as_real(m, value), bytes);
        for (unsigned i = 0; i < REAL_SIZE; i++)
            memory_set(m, place.address + i, bytes[i], 1);
        break;
    }
    case PLACE_STRING:
        assign_string(m, place.address, as_text(m, value));
        break;
    case PLACE_BYTE:
    case PLACE_WORD:
        poke(m, place.address, (uint32_t)as_integer(m, value), place.kind == PLACE_BYTE ? 1 : 4);
        break;
    case PLACE_TEXT: {
        Slice text = as_text(m, value);
        for (uint32_t i = 0; i <= text.size; i++)
            poke(m, place.address + i, i < text.size ? slice_bytes(text)[i] : '\r', 1);
        spend(m, text.size / 2);
        break;
    }
    }
}

static void dimension_array(Machine *m, Slice name)
{
    if (find_variable(m, name))
        raise_error(m, ERROR_BAD_DIM, "%.*s) has been made already", SLICE_ARGS(name));
    Variable *array = create_variable(m, name, 0);
    array->dimensions = 0;
    uint64_t size = size_of(kind_of(name));
    do {
        int32_t highest = evaluate_integer(m);
        size *= (uint32_t)highest + 1ULL;
        if (highest < 0 || highest > LARGEST_SUBSCRIPT || size >= MEMORY_SIZE ||
            array->dimensions == COUNT(array->sizes))
            raise_error(m, ERROR_BAD_DIM, "an array of that size cannot fit in memory");
        array->sizes[array->dimensions++] = (uint16_t)(highest + 1);
    } while (take(m, ','));
    if (!take(m, ')'))
        raise_expecting(m, ERROR_BAD_DIM, "a closing bracket");
    uint32_t header = 1 + 2U * array->dimensions;
    array->address = (uint16_t)(allocate_zeroed(m, header + size, ERROR_DIM_SPACE) + header);
}

static void dimension_block(Machine *m)
{
    Place place = take_target(m);
    int32_t highest = evaluate_integer(m);
    if (holds_text(place) || highest < -1 || highest >= MEMORY_SIZE - 1)
        raise_error(m, ERROR_BAD_DIM, "expected a numeric variable, and a size from -1 to 65534");
    Value address;
    set_integer(&address, allocate(m, (uint32_t)(highest + 1), ERROR_DIM_SPACE));
    assign(m, place, &address);
}

void do_dim(Machine *m)
{
    do {
        next(m);
        const uint8_t *start = m->cursor;
        Slice name = take_name(m);
        if (name.size && is_array(name)) {
            dimension_array(m, name);
        } else {
            m->cursor = start;
            dimension_block(m);
        }
    } while (take(m, ','));
    expect_end(m);
}
