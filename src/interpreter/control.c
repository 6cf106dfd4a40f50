// Conditions, loops and jumps. None of them is structured: each only moves the cursor.
#include "interpreter/machine.h"

static void jump_to(Machine *m, const uint8_t *line)
{
    m->cursor = line + LINE_HEADER;
}

void do_goto(Machine *m)
{
    const uint8_t *line = take_line(m);
    expect_end(m);
    jump_to(m, line);
}

// After THEN or ELSE, a line number stands for a GOTO.
static void enter_branch(Machine *m)
{
    if (next(m) == TOKEN_LINE_NUMBER)
        jump_to(m, take_line(m));
}

// Takes the first ELSE on the line, whatever it belongs to. False if there is none.
static bool enter_else(Machine *m)
{
    const uint8_t *start = m->cursor;
    while (*m->cursor != '\r' && *m->cursor != TOKEN_ELSE)
        m->cursor++;
    m->steps += (size_t)(m->cursor - start) / 16;
    if (!take(m, TOKEN_ELSE))
        return false;
    enter_branch(m);
    return true;
}

void do_if(Machine *m)
{
    if (!evaluate_integer(m))
        enter_else(m);
    else if (take(m, TOKEN_THEN))
        enter_branch(m);
}

static void take_bound(Machine *m, const ForLoop *loop, int32_t *integer, Real *real)
{
    Value value;
    evaluate_any(m, &value);
    if (loop->counter.kind == PLACE_REAL)
        *real = as_real(m, &value);
    else
        *integer = as_integer(m, &value);
}

void do_for(Machine *m)
{
    ForLoop loop = {take_target(m), .step = 1, .real_step = real_from_integer(1)};
    if (holds_text(loop.counter))
        raise_error(m, ERROR_FOR_VARIABLE, "a string cannot count a loop");
    if (!take(m, '='))
        raise_expecting(m, ERROR_MISTAKE, "'='");
    Value first;
    evaluate_any(m, &first);
    assign(m, loop.counter, &first);
    if (!take(m, TOKEN_TO))
        raise_expecting(m, ERROR_NO_TO, "TO");
    take_bound(m, &loop, &loop.limit, &loop.real_limit);
    if (take(m, TOKEN_STEP))
        take_bound(m, &loop, &loop.step, &loop.real_step);
    expect_end(m);
    if (m->for_count == MOST_FOR_LOOPS)
        raise_error(m, ERROR_MANY_FORS, "at most %d can be open", MOST_FOR_LOOPS);
    loop.body = m->cursor;
    m->for_loops[m->for_count++] = loop;
}

// Naming a counter abandons the loops inside its own.
static const ForLoop *take_loop(Machine *m)
{
    Place named = {0};
    Lookup lookup = take_place(m, &named);
    if (!m->for_count)
        raise_error(m, ERROR_NO_FOR, "no loop is open");
    if (lookup == NAME_UNDEFINED)
        raise_error(m, ERROR_SYNTAX, "NEXT names a variable that does not exist");
    while (lookup == NAME_FOUND && m->for_loops[m->for_count - 1].counter.address != named.address)
        if (!--m->for_count)
            raise_error(m, ERROR_UNMATCHED_FOR, "no open loop has this counter");
    return &m->for_loops[m->for_count - 1];
}

// False once the counter has passed the limit.
static bool advance(Machine *m, const ForLoop *loop)
{
    Value counter;
    fetch(m, loop->counter, &counter);
    bool more = false;
    if (counter.type == TYPE_REAL) {
        set_real(m, &counter, real_add(counter.real, loop->real_step));
        int order = real_compare(counter.real, loop->real_limit);
        more = loop->real_step.negative ? order >= 0 : order <= 0;
    } else {
        counter.integer = (int32_t)((uint32_t)counter.integer + (uint32_t)loop->step);
        more = loop->step < 0 ? counter.integer >= loop->limit : counter.integer <= loop->limit;
    }
    assign(m, loop->counter, &counter);
    return more;
}

void do_next(Machine *m)
{
    do {
        const ForLoop *loop = take_loop(m);
        if (advance(m, loop)) {
            m->cursor = loop->body;
            return;
        }
        m->for_count--;
    } while (take(m, ','));
    expect_end(m);
}

void do_repeat(Machine *m)
{
    if (m->repeat_count == MOST_REPEAT_LOOPS)
        raise_error(m, ERROR_MANY_REPEATS, "at most %d can be open", MOST_REPEAT_LOOPS);
    m->repeats[m->repeat_count++] = m->cursor;
}

void do_until(Machine *m)
{
    bool done = evaluate_integer(m);
    expect_end(m);
    if (!m->repeat_count)
        raise_error(m, ERROR_NO_REPEAT, "no loop is open");
    if (done)
        m->repeat_count--;
    else
        m->cursor = m->repeats[m->repeat_count - 1];
}

static void call_line(Machine *m, const uint8_t *line)
{
    if (m->gosub_count == MOST_GOSUBS)
        raise_error(m, ERROR_MANY_GOSUBS, "at most %d can be open", MOST_GOSUBS);
    m->gosubs[m->gosub_count++] = m->cursor;
    jump_to(m, line);
}

void do_gosub(Machine *m)
{
    const uint8_t *line = take_line(m);
    expect_end(m);
    call_line(m, line);
}

void do_return(Machine *m)
{
    expect_end(m);
    if (!m->gosub_count)
        raise_error(m, ERROR_NO_GOSUB, "there is nowhere to return to");
    m->cursor = m->gosubs[--m->gosub_count];
}

static void do_on_error(Machine *m)
{
    if (take(m, TOKEN_OFF)) {
        m->handler = NULL;
        expect_end(m);
    } else {
        m->handler = m->cursor;
        skip_line(m);
    }
}

// Moves past the next comma that is outside brackets. False at the end of the statement.
static bool skip_choice(Machine *m)
{
    for (int depth = 0; !at_statement_end(m);) {
        uint8_t c = *m->cursor++;
        depth += (c == '(') - (c == ')');
        m->steps++;
        if (c == ',' && !depth)
            return true;
    }
    return false;
}

void do_on(Machine *m)
{
    if (take(m, TOKEN_ERROR)) {
        do_on_error(m);
        return;
    }
    int32_t choice = evaluate_integer(m);
    if (next(m) == TOKEN_PROC)
        raise_error(m, ERROR_FATAL, "lave does not support ON ... PROC");
    bool returns = take(m, TOKEN_GOSUB);
    if (!returns && !take(m, TOKEN_GOTO))
        raise_expecting(m, ERROR_ON_SYNTAX, "GOTO or GOSUB");
    int32_t reached = 1;
    while (reached < choice && skip_choice(m))
        reached++;
    if (reached != choice) {
        if (!enter_else(m))
            raise_error(m, ERROR_ON_RANGE, "there is no choice %d", choice);
        return;
    }
    const uint8_t *line = take_line(m);
    while (*m->cursor != ':' && *m->cursor != '\r')
        m->cursor++;
    (returns ? call_line : jump_to)(m, line);
}
