// Procedures and functions. Parameters and locals are ordinary variables, put back on return.
#include "interpreter/machine.h"

enum { MOST_LOCALS = 8000, ADDRESS_SIZE = 2 };

// Pointers into the stack do not survive a call of this.
static void push_local(Machine *m, Place place, const Value *value)
{
    if (m->locals.count == MOST_LOCALS)
        raise_error(m, ERROR_FATAL, "No room: there are over %d parameters and locals",
                    MOST_LOCALS);
    vec_push(m->arena, &m->locals, (Local){place, *value});
    m->steps += 2;
}

static Place save_variable(Machine *m)
{
    Place place = take_target(m);
    Value value;
    fetch(m, place, &value);
    push_local(m, place, &value);
    return place;
}

static void restore_locals(Machine *m, size_t count)
{
    while (m->locals.count > count) {
        const Local *local = &m->locals.items[--m->locals.count];
        assign(m, local->place, &local->value);
    }
}

void do_local(Machine *m)
{
    if (!m->call_count)
        raise_error(m, ERROR_NOT_LOCAL, "LOCAL belongs in a procedure or function");
    do {
        Place place = save_variable(m);
        assign(m, place, &(Value){holds_text(place) ? TYPE_STRING : TYPE_INTEGER});
    } while (take(m, ','));
    expect_end(m);
}

// The token that has just been taken, and the name after it.
static Slice take_routine_name(Machine *m)
{
    const uint8_t *start = m->cursor - 1;
    while (is_basic_name_character(*m->cursor))
        m->cursor++;
    return (Slice){(const char *)start, (size_t)(m->cursor - start)};
}

// Gives the address after the name in its DEF. The answer is kept, even across an overlay.
static uint16_t find_routine(Machine *m, Slice name)
{
    const Variable *known = find_variable(m, name);
    if (known)
        return (uint16_t)memory_get(m, known->address, ADDRESS_SIZE);
    uint8_t token = slice_bytes(name)[0];
    for (const uint8_t *line = first_line(m); line; line = line_after(m, line)) {
        m->cursor = line + LINE_HEADER;
        if (take(m, TOKEN_DEF) && take(m, token) && slice_equal(take_routine_name(m), name)) {
            uint16_t address = (uint16_t)(m->cursor - m->memory->bytes);
            memory_set(m, create_variable(m, name, ADDRESS_SIZE)->address, address, ADDRESS_SIZE);
            return address;
        }
    }
    raise_error(m, ERROR_NO_ROUTINE, "no line starts DEF %s%.*s", token_spelling(token),
                SLICE_ARGS(slice_part(name, 1, SIZE_MAX)));
}

// Every argument is evaluated before any parameter changes. So each waits on the stack of locals,
// and taking them off it again assigns them.
static void pass_arguments(Machine *m, size_t first)
{
    size_t end = m->locals.count;
    for (size_t i = first; i < end; i++) {
        if (!take(m, i == first ? '(' : ','))
            raise_error(m, ERROR_ARGUMENTS, "the DEF has %zu parameter%s", end - first,
                        plural(end - first));
        Value argument;
        evaluate_any(m, &argument);
        Place parameter = m->locals.items[i].place;
        if (holds_text(parameter) != (argument.type == TYPE_STRING))
            raise_error(m, ERROR_ARGUMENTS, "argument %zu should be a %s", i - first + 1,
                        holds_text(parameter) ? "string" : "number");
        push_local(m, parameter, &argument);
    }
    if (!take(m, ')'))
        raise_expecting(m, ERROR_ARGUMENTS, "a closing bracket");
    restore_locals(m, end);
}

void call_routine(Machine *m, Value *value)
{
    Slice name = take_routine_name(m);
    if (name.size == 1)
        raise_expecting(m, ERROR_BAD_CALL, "a name");
    nest(m);
    Call call = {m->statement, slice_bytes(name)[0]};
    const uint8_t *resume = m->cursor;
    const uint8_t *outer_definition = m->definition;
    size_t locals = m->locals.count;
    m->cursor = m->memory->bytes + find_routine(m, name);
    if (take(m, '(')) {
        do
            save_variable(m);
        while (take(m, ','));
        if (!take(m, ')'))
            raise_expecting(m, ERROR_ARGUMENTS, "a closing bracket in the DEF");
        m->definition = m->cursor;
        m->cursor = resume;
        pass_arguments(m, locals);
        resume = m->cursor;
        m->cursor = m->definition;
    }
    m->definition = NULL;
    m->calls[m->call_count++] = call;
    run_statements(m, value);
    m->call_count--;
    restore_locals(m, locals);
    m->cursor = resume;
    m->statement = call.statement;
    m->definition = outer_definition;
    m->nesting--;
}
