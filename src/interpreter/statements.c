// The statement loop, and the statements that need no file of their own.
#include "interpreter/machine.h"

#include "basic/detokenise.h"
#include "basic/tokenise.h"

static void expect_equals(Machine *m)
{
    if (!take(m, '='))
        raise_expecting(m, ERROR_MISTAKE, "'='");
}

void do_assignment(Machine *m)
{
    Place place = take_target(m);
    expect_equals(m);
    Value value;
    evaluate_any(m, &value);
    expect_end(m);
    assign(m, place, &value);
}

static uint32_t last_integer(Machine *m)
{
    int32_t value = evaluate_integer(m);
    expect_end(m);
    return (uint32_t)value;
}

uint32_t take_assigned_integer(Machine *m)
{
    expect_equals(m);
    return last_integer(m);
}

static void do_set_page(Machine *m)
{
    m->page = take_assigned_integer(m) & 0xFF00;
    forget_lines(m);
}

static void do_set_lomem(Machine *m)
{
    m->lomem = (uint16_t)take_assigned_integer(m);
    clear_variables(m);
}

static void do_set_himem(Machine *m)
{
    m->himem = (uint16_t)take_assigned_integer(m);
}

static void do_set_time(Machine *m)
{
    uint32_t time = take_assigned_integer(m);
    m->time_offset += time - (uint32_t)machine_time(m);
}

static void do_mode(Machine *m)
{
    memory_set_mode(m, (uint8_t)last_integer(m));
    m->count = 0;
}

// Sound and colour make no difference to what a program saves.
static void do_without_effect(Machine *m)
{
    while (!at_statement_end(m)) {
        evaluate_integer(m);
        if (!take(m, ','))
            break;
    }
    expect_end(m);
}

static void do_unsupported(Machine *m)
{
    raise_unsupported(m, m->cursor[-1]);
}

static void do_end(Machine *m)
{
    expect_end(m);
    longjmp(m->jump, JUMP_END);
}

static void do_stop(Machine *m)
{
    expect_end(m);
    raise_error(m, ERROR_FATAL, "STOP: the program stopped itself");
}

static void do_report(Machine *m)
{
    expect_end(m);
    print_new_line(m);
    print_text(m, (Slice){m->error.message, m->error.report_size});
    m->reported = m->error.report_size;
}

static void do_run(Machine *m)
{
    expect_end(m);
    longjmp(m->jump, JUMP_RUN);
}

static void do_clear(Machine *m)
{
    expect_end(m);
    clear_variables(m);
    m->for_count = m->repeat_count = m->gosub_count = 0;
    m->data = m->memory->bytes + m->page;
}

// A listing becomes a file of its own, so that the text can still be read as text.
static DiscFile *tokenised(Machine *m, DiscFile *file)
{
    Slice contents = buffer_slice(&file->contents);
    if (basic_program_size(contents))
        return file;
    spend(m, 8 * contents.size + 64);
    if (!basic_read(file->label, contents, &contents, m->diagnostics))
        longjmp(m->jump, JUMP_END);
    DiscFile program = {file->name, file->label, .contents = buffer_around(m->arena, contents)};
    return arena_copy(m->arena, &program, sizeof program);
}

void load_program(Machine *m, DiscFile *file)
{
    file = tokenised(m, file);
    size_t size = basic_program_size(buffer_slice(&file->contents));
    if (m->page + size > m->himem)
        raise_error(m, ERROR_FATAL,
                    "No room: '%s' has %zu bytes, from PAGE at &%04X, and HIMEM is &%04X",
                    file->label, size, m->page, m->himem);
    m->lomem = m->top = m->page + (uint32_t)size;
    clear_variables(m);
    m->texts.count = 0;
    load_contents(m, file, m->page);
}

static void do_chain(Machine *m)
{
    Value name;
    evaluate_any(m, &name);
    expect_end(m);
    load_program(m, require_file(m, as_text(m, &name)));
    longjmp(m->jump, JUMP_RUN);
}

static void do_oscli(Machine *m)
{
    Value command;
    evaluate_any(m, &command);
    expect_end(m);
    run_command(m, as_text(m, &command));
}

// The command may load another program, which then runs on from the same place.
static void do_star(Machine *m)
{
    const uint8_t *start = m->cursor;
    skip_line(m);
    Value command;
    set_text(m, &command, (Slice){(const char *)start, (size_t)(m->cursor - start)});
    m->cursor = start;
    run_command(m, text_of(&command));
    skip_line(m);
}

static void do_restore(Machine *m)
{
    m->data = at_statement_end(m) ? m->memory->bytes + m->page : take_line(m);
    expect_end(m);
}

// Only a DATA that starts its line counts.
static void find_data(Machine *m)
{
    while (*m->cursor != ',' && *m->cursor != '\r')
        m->cursor++;
    if (take(m, ','))
        return;
    do {
        skip_line(m);
        spend(m, 1);
        if (m->cursor[1] & END_OF_PROGRAM)
            raise_error(m, ERROR_NO_DATA, "READ has had every item");
        m->cursor += LINE_HEADER;
    } while (!take(m, TOKEN_DATA));
}

static void do_read(Machine *m)
{
    do {
        Place place = take_target(m);
        const uint8_t *resume = m->cursor;
        m->cursor = m->data;
        find_data(m);
        Value item;
        (holds_text(place) ? take_item : evaluate_any)(m, &item);
        m->data = m->cursor;
        m->cursor = resume;
        assign(m, place, &item);
    } while (take(m, ','));
    expect_end(m);
}

static void do_proc(Machine *m)
{
    call_routine(m, NULL);
    expect_end(m);
}

// clang-format off
static void (*const statements[UINT8_MAX + 1])(Machine *) = {
    ['*'] = do_star, ['['] = do_assembler, [TOKEN_LET] = do_assignment, [TOKEN_DIM] = do_dim,
    [TOKEN_ELSE] = skip_line, [TOKEN_REM] = skip_line, [TOKEN_DATA] = skip_line,
    [TOKEN_DEF] = skip_line, [TOKEN_READ] = do_read, [TOKEN_RESTORE] = do_restore,

    [TOKEN_IF] = do_if, [TOKEN_FOR] = do_for, [TOKEN_NEXT] = do_next, [TOKEN_ON] = do_on,
    [TOKEN_REPEAT] = do_repeat, [TOKEN_UNTIL] = do_until, [TOKEN_GOTO] = do_goto,
    [TOKEN_GOSUB] = do_gosub, [TOKEN_RETURN] = do_return, [TOKEN_PROC] = do_proc,
    [TOKEN_LOCAL] = do_local, [TOKEN_CALL] = do_call, [TOKEN_END] = do_end,
    [TOKEN_STOP] = do_stop, [TOKEN_RUN] = do_run, [TOKEN_CHAIN] = do_chain,
    [TOKEN_CLEAR] = do_clear, [TOKEN_REPORT] = do_report,

    [TOKEN_SET_PAGE] = do_set_page, [TOKEN_SET_LOMEM] = do_set_lomem,
    [TOKEN_SET_HIMEM] = do_set_himem, [TOKEN_SET_TIME] = do_set_time,

    [TOKEN_PRINT] = do_print, [TOKEN_INPUT] = do_input, [TOKEN_VDU] = do_vdu,
    [TOKEN_MODE] = do_mode, [TOKEN_OSCLI] = do_oscli, [TOKEN_BPUT] = do_bput,
    [TOKEN_CLOSE] = do_close, [TOKEN_SET_PTR] = do_set_ptr,

    [TOKEN_CLS] = do_without_effect, [TOKEN_CLG] = do_without_effect,
    [TOKEN_COLOUR] = do_without_effect, [TOKEN_GCOL] = do_without_effect,
    [TOKEN_SOUND] = do_without_effect, [TOKEN_ENVELOPE] = do_without_effect,
    [TOKEN_WIDTH] = do_without_effect,

    [TOKEN_MOVE] = do_unsupported, [TOKEN_DRAW] = do_unsupported, [TOKEN_PLOT] = do_unsupported,
    [TOKEN_TRACE] = do_unsupported, [TOKEN_LOAD] = do_unsupported, [TOKEN_SAVE] = do_unsupported,
};
// clang-format on

static void return_from(Machine *m, uint8_t token, Value *value)
{
    bool inside = m->call_count && m->calls[m->call_count - 1].token == token;
    if (!inside && token == TOKEN_FN)
        raise_error(m, ERROR_NO_FN, "'=' starts a statement only in a function");
    if (!inside)
        raise_error(m, ERROR_NO_PROC, "no procedure is running");
    if (token == TOKEN_FN)
        evaluate_any(m, value);
    expect_end(m);
}

void run_statements(Machine *m, Value *value)
{
    for (;;) {
        uint8_t c = next(m);
        spend(m, 1);
        if (c == '\r') {
            enter_line(m);
            continue;
        }
        if (take(m, ':'))
            continue;
        m->statement = m->cursor;
        if (statements[c]) {
            m->cursor++;
            statements[c](m);
        } else if (take(m, '=') || take(m, TOKEN_ENDPROC)) {
            return_from(m, c == '=' ? TOKEN_FN : TOKEN_PROC, value);
            return;
        } else if (is_basic_name_character(c) || c == '?' || c == '!' || c == '$' || c == '@') {
            do_assignment(m);
        } else {
            raise_expecting(m, ERROR_SYNTAX, "a statement");
        }
    }
}
