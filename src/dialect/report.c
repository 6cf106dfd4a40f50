// Errors and warnings, with the chain of macro calls and includes that led to them.
#include "dialect/assembler.h"

enum {
    MOST_ERRORS = 20,
    CHAIN_ENDS = 4, // links shown at each end of a long chain
    MOST_WORK = 40 * 1000 * 1000,
    MOST_MEMORY = 320 << 20,
    WORK_BETWEEN_CHECKS = 4096,
};

static Location locate(const Assembler *a, Position at)
{
    return program_locate(a->program, at);
}

static void report_chain(Assembler *a)
{
    const Scope *scope = &a->scopes[a->depth];
    if (scope->kind == SCOPE_LOOP)
        report_note(a->diagnostics, locate(a, scope->opener->position),
                    "in this loop, with %s = %g", scope->loop.variable->name->text,
                    scope->loop.variable->value.number);
    for (unsigned i = a->call_count; i--;) {
        if (i >= CHAIN_ENDS && i < a->call_count - CHAIN_ENDS) {
            report_note(a->diagnostics, NOWHERE, "(%u more levels)", i + 1 - CHAIN_ENDS);
            i = CHAIN_ENDS - 1;
        }
        const Call *call = &a->calls[i];
        if (call->macro)
            report_note(a->diagnostics, locate(a, call->position), "in macro '%s', called here",
                        call->macro->arguments->name->text);
        else
            report_note(a->diagnostics, locate(a, call->position), "in the file included here");
    }
}

static void add(Assembler *a, Severity severity, Position at, const char *message)
{
    diagnostics_add(a->diagnostics, (Diagnostic){severity, locate(a, at), message, {0}});
    if (severity != SEVERITY_NOTE)
        report_chain(a);
}

#define FORMAT_MESSAGE(message)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = text_vformat(a->arena, format, arguments); /* NOLINT(*-parentheses) */   \
    va_end(arguments)

bool fail(Assembler *a, Position at, const char *format, ...)
{
    a->doubtful |= !a->final_pass;
    if (a->stopped || (a->statement && a->statement->reported))
        return false;
    if (a->statement)
        a->statement->reported = true;
    FORMAT_MESSAGE(message);
    add(a, SEVERITY_ERROR, at, message);
    if (++a->errors == MOST_ERRORS) {
        report_note(a->diagnostics, NOWHERE, "stopping after %d errors", MOST_ERRORS);
        a->stopped = true;
    }
    return false;
}

bool stop(Assembler *a, Position at, const char *format, ...)
{
    if (a->stopped)
        return false;
    FORMAT_MESSAGE(message);
    add(a, SEVERITY_ERROR, at, message);
    a->errors++;
    a->stopped = true;
    return false;
}

void note(Assembler *a, Position at, const char *format, ...)
{
    FORMAT_MESSAGE(message);
    add(a, SEVERITY_NOTE, at, message);
}

void warn(Assembler *a, Position at, const char *format, ...)
{
    if (a->statement->warned)
        return;
    a->statement->warned = true;
    FORMAT_MESSAGE(message);
    add(a, SEVERITY_WARNING, at, message);
}

bool report_parse(Assembler *a, bool parsed)
{
    if (!parsed)
        return fail(a, a->parser.error_position, "%s", a->parser.error);
    if (a->parser.warning)
        warn(a, a->parser.base, "%s", a->parser.warning);
    return true;
}

static const char *suggest_symbol(const Assembler *a, const Name *wanted)
{
    Suggestion suggestion = {.word = wanted->text};
    const Table *names = &a->parser.names;
    for (size_t i = 0; i < names->capacity; i++) {
        const Name *name = names->entries[i].value;
        if (name && name->binding)
            suggestion_offer(&suggestion, name->text);
    }
    return suggestion_text(a->arena, &suggestion);
}

void report_undefined(Assembler *a, const Op *use)
{
    Name *name = use->name;
    a->doubtful |= !a->final_pass;
    if (name->reported || a->statement->reported || a->stopped)
        return;
    name->reported = true;
    if (!a->final_pass) {
        fail(a, use->position, "'%s' is not defined yet, and %s cannot refer forward%s", name->text,
             statement_name(a->statement->kind), suggest_symbol(a, name));
        return;
    }
    vec_each (symbol, &a->program->symbols) {
        if ((*symbol)->name == name->text) {
            fail(a, use->position, "'%s' is not defined in this scope", name->text);
            note(a, (*symbol)->position, "this '%s' is local to another scope", name->text);
            return;
        }
    }
    fail(a, use->position, "'%s' is not defined%s", name->text, suggest_symbol(a, name));
}

void check_limits(Assembler *a)
{
    a->next_check = a->work + WORK_BETWEEN_CHECKS;
    Position at = a->statement ? a->statement->position : 0;
    if (a->work > MOST_WORK)
        stop(a, at, "the source has run for more than %d million steps; does a loop never end?",
             MOST_WORK / 1000000);
    else if (arena_size(a->arena) - a->arena_at_start > MOST_MEMORY)
        stop(a, at, "the source needs more than %d MiB of memory", MOST_MEMORY >> 20);
}
