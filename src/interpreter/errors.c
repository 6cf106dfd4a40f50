// Raising BASIC's errors, and turning one that ends the run into a diagnostic.
#include "interpreter/machine.h"

#include <stdio.h>

enum { MOST_CALLS_SHOWN = 6 };

static const char *const reports[UINT8_MAX + 1] = {
#define X(name, number, text) [number] = (text),
    BASIC_ERRORS(X)
#undef X
};

static noreturn void unwind_with(Machine *m, uint8_t number)
{
    m->error.number = number;
    m->error.position = position_of(m, m->statement);
    Position blamed = m->definition ? position_of(m, m->definition) : m->error.position;
    m->error.line = program_locate(&m->result->program, blamed).line;
    m->reported = false;
    longjmp(m->jump, JUMP_ERROR);
}

void raise_error(Machine *m, ErrorNumber number, const char *format, ...)
{
    Error *error = &m->error;
    size_t used = 0;
    if (number != ERROR_FATAL)
        used = (size_t)snprintf(error->message, sizeof error->message, "%s: ", reports[number]);
    error->report_size = slice_of(reports[number]).size;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    unwind_with(m, (uint8_t)number);
}

void raise_own_error(Machine *m, uint8_t number, Slice text)
{
    snprintf(m->error.message, sizeof m->error.message, "%.*s: the machine code met a BRK",
             SLICE_ARGS(text));
    m->error.report_size = text.size;
    unwind_with(m, number);
}

void raise_expecting(Machine *m, ErrorNumber number, const char *wanted)
{
    uint8_t c = next(m);
    const char *keyword = token_spelling(c);
    if (c == '\r')
        raise_error(m, number, "expected %s before the end of the line", wanted);
    if (keyword)
        raise_error(m, number, "expected %s, not the keyword %s", wanted, keyword);
    if (c == '\t')
        raise_error(m, number, "expected %s, not a tab", wanted);
    if (c < ' ' || c > '~')
        raise_error(m, number, "expected %s, not the byte &%02X", wanted, c);
    raise_error(m, number, "expected %s, not '%c'", wanted, c);
}

void raise_unsupported(Machine *m, uint8_t token)
{
    raise_error(m, ERROR_FATAL, "lave does not support %s", token_spelling(token));
}

void raise_out_of_steps(Machine *m)
{
    raise_error(
        m, ERROR_FATAL,
        "the program is still running after %u steps; if it is not in an endless loop, raise "
        "--limit",
        m->options->most_steps);
}

void require_basic_4(Machine *m, ErrorNumber number, const char *detail)
{
    if (m->is_basic_4)
        return;
    m->needs_basic_4 = m->options->version == BASIC_ANY;
    raise_error(m, m->needs_basic_4 ? ERROR_FATAL : number, "%s needs BASIC 4", detail);
}

void report_machine_error(const Machine *m)
{
    const Program *program = &m->result->program;
    report_error(m->diagnostics, program_locate(program, m->error.position), "%s",
                 m->error.message);
    if (m->defining)
        report_note(m->diagnostics, NOWHERE, "in -D %s", m->defining);
    for (unsigned i = 1; i <= MIN(m->call_count, (unsigned)MOST_CALLS_SHOWN); i++) {
        Position call = position_of(m, m->calls[m->call_count - i].statement);
        report_note(m->diagnostics, program_locate(program, call), "called from here");
    }
}
