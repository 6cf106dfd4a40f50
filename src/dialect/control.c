// Runs statements in order: conditions, loops, blocks, macros and included files.
#include "dialect/assembler.h"

#include <math.h>
#include <string.h>

// A file or a macro's body. What opens in it must close in it.
typedef struct {
    unsigned depth;
    unsigned condition_count;
} Body;

static void run_body(Assembler *a, Statement *first, const Statement *end);

static const char *text_of(Assembler *a, const Statement *statement)
{
    const SourceFile *file = a->parsing;
    if (!file || statement->position - file->base >= file->text.size)
        file = a->parsing = sources_file(&a->program->sources, statement->position);
    return file->text.data + (statement->position - file->base);
}

static StatementKind kind_of(Assembler *a, const Statement *statement)
{
    return statement->kind != S_UNPARSED ? statement->kind
                                         : classify_statement(&a->parser, text_of(a, statement));
}

// The ELIF, ELSE or ENDIF that ends the branch.
static Statement *end_of_branch(Assembler *a, Statement *branch)
{
    unsigned inner = 0;
    for (Statement *statement = branch->next; statement && !branch->jump;
         statement = statement->next) {
        StatementKind kind = kind_of(a, statement);
        a->work++;
        if (kind == S_IF)
            inner++;
        else if (!inner && (kind == S_ELIF || kind == S_ELSE || kind == S_ENDIF))
            branch->jump = statement;
        else if (kind == S_ENDIF)
            inner--;
    }
    return branch->jump;
}

static Statement *run_branch(Assembler *a, Statement *statement, Condition *condition)
{
    const Op *cursor = statement->arguments;
    int32_t holds = !condition->taken;
    if (holds && cursor && !require_integer(a, &cursor, &holds))
        a->stopped = true;
    condition->taken |= holds != 0;
    return holds ? statement->next : end_of_branch(a, statement);
}

static Statement *run_if(Assembler *a, Statement *statement)
{
    if (a->condition_count == DEEPEST_NESTING) {
        stop(a, statement->position, "IFs nest more than %d deep%s", DEEPEST_NESTING,
             a->call_count > DEEPEST_NESTING / 8 ? "; does a macro call itself without end?" : "");
        return NULL;
    }
    a->conditions[a->condition_count] = (Condition){.opener = statement};
    return run_branch(a, statement, &a->conditions[a->condition_count++]);
}

// ELIF, ELSE or ENDIF
static Statement *continue_if(Assembler *a, Statement *statement, Body body)
{
    const char *name = statement_name(statement->kind);
    if (a->condition_count == body.condition_count) {
        stop(a, statement->position, "this %s has no IF", name);
        return NULL;
    }
    if (statement->kind == S_ENDIF) {
        a->condition_count--;
        return statement->next;
    }
    Condition *condition = &a->conditions[a->condition_count - 1];
    if (condition->had_else) {
        stop(a, statement->position, "%s cannot follow ELSE", name);
        return NULL;
    }
    condition->had_else = statement->kind == S_ELSE;
    return run_branch(a, statement, condition);
}

static void start_trip(Assembler *a, Statement *opener, Loop loop)
{
    if (!open_scope(a, SCOPE_LOOP))
        return;
    a->scopes[a->depth].opener = opener;
    a->scopes[a->depth].loop = loop;
    a->elastic |= loop.pads;
    path_enter_trip(a, loop.variable);
}

static void run_for(Assembler *a, Statement *statement)
{
    const Op *cursor = statement->arguments;
    Value first = {0};
    Loop loop = {.step = 1, .was_elastic = a->elastic};
    a->impure = true;
    a->read_address = false;
    if (!require_number(a, &cursor, &first.number) || !require_number(a, &cursor, &loop.last) ||
        (statement->count == 3 && !require_number(a, &cursor, &loop.step)) ||
        (!a->final_pass && !require_new_name(a, statement->name, a->depth))) {
        a->stopped = true;
    } else if (loop.step == 0 || isnan(first.number + loop.last + loop.step)) {
        stop(a, statement->position, "this loop would never end");
    } else {
        loop.pads = a->read_address;
        loop.variable = bind_temporary(a, statement->name, first);
        start_trip(a, statement, loop);
    }
}

// Checks that the statement, NEXT or '}', closes the scope that is open.
static bool may_close(Assembler *a, const Statement *statement, ScopeKind kind, Body body)
{
    const Scope *scope = &a->scopes[a->depth];
    if (a->depth > body.depth && scope->kind == kind)
        return true;
    stop(a, statement->position,
         kind == SCOPE_LOOP ? "this NEXT has no FOR" : "this '}' has no '{'");
    if (a->depth > body.depth)
        note(a, scope->opener->position, "this is still open");
    return false;
}

static Statement *run_next(Assembler *a, Statement *statement, Body body)
{
    if (!may_close(a, statement, SCOPE_LOOP, body))
        return NULL;
    Statement *opener = a->scopes[a->depth].opener;
    Loop loop = a->scopes[a->depth].loop;
    close_scope(a);
    a->elastic = loop.was_elastic;
    double *value = &loop.variable->value.number;
    double next = *value + loop.step;
    if (loop.step > 0 ? next > loop.last : next < loop.last) {
        bool in_macro = a->call_count && a->calls[a->call_count - 1].macro;
        if (a->final_pass && loop.pads && loop.step > 0 && *value > loop.last && !in_macro)
            vec_push(a->arena, &a->program->spent_loops,
                     (SpentLoop){opener->position, statement->position + (Position)strlen("NEXT"),
                                 (uint32_t)a->program->regions.count});
        unbind(a, loop.variable);
        if (loop.repeated && statement->next && !statement->next->starts_line)
            warn(a, statement->next->position,
                 "this runs once, after the loop; BeebAsm runs it on every trip");
        return statement->next;
    }
    if (next == *value) {
        stop(a, opener->position, "this loop would never end: a step of %g cannot move %g",
             loop.step, *value);
        return NULL;
    }
    *value = next;
    loop.repeated = true;
    start_trip(a, opener, loop);
    return opener->next;
}

static Statement *define_macro(Assembler *a, Statement *statement)
{
    Name *name = statement->arguments->name;
    for (Statement *inner = statement->next; inner && !statement->jump; inner = inner->next) {
        StatementKind kind = kind_of(a, inner);
        if (kind == S_MACRO) {
            stop(a, inner->position, "a macro cannot be defined inside another");
            note(a, statement->position, "'%s' has no ENDMACRO before it", name->text);
            return NULL;
        }
        if (kind == S_ENDMACRO)
            statement->jump = inner;
    }
    if (!statement->jump) {
        stop(a, statement->position, "macro '%s' has no ENDMACRO", name->text);
        return NULL;
    }
    if (!a->final_pass && name->macro) {
        stop(a, statement->position, "macro '%s' is already defined", name->text);
        note(a, name->macro->position, "the first definition is here");
        return NULL;
    }
    name->macro = statement;
    Statement *end = statement->jump;
    parser_start(&a->parser, text_of(a, end), end->position, false);
    a->stopped |= !report_parse(a, parse_statement(&a->parser, end));
    return end->next;
}

static bool push_call(Assembler *a, const Statement *macro)
{
    if (a->call_count == COUNT(a->calls))
        return stop(a, a->statement->position,
                    "files and macros nest more than %zu deep; does a file include itself?",
                    COUNT(a->calls));
    a->calls[a->call_count++] = (Call){a->statement->position, macro};
    return true;
}

// Evaluates the arguments in the caller's scope, and gives bindings that are not yet visible.
static Binding *evaluate_arguments(Assembler *a, const Statement *call, const Statement *macro)
{
    Binding *parameters = NULL;
    const Op *cursor = call->arguments;
    for (uint32_t i = 1; i <= call->count; i++) {
        Value value;
        Evaluation result = evaluate(a, &cursor, &value);
        // A parameter that refers forward is itself undefined in the first pass.
        if (result == VALUE_UNKNOWN)
            continue;
        Binding *parameter = new_temporary(a, macro->arguments[i].name, value);
        parameter->kind = result == VALUE_KNOWN ? BINDING_VALUE : BINDING_BROKEN;
        parameter->sibling = parameters;
        parameters = parameter;
    }
    return parameters;
}

static void place_macro(Assembler *a, PlacedKind kind, const Name *name)
{
    Placed *placed = place(a, kind, 0);
    if (placed)
        placed->name = name->text;
}

static void run_call(Assembler *a, Statement *statement)
{
    const Statement *macro = statement->name->macro;
    if (statement->count != macro->count) {
        if (!statement->reported) {
            fail(a, statement->position, "macro '%s' takes %u value%s, not %u",
                 statement->name->text, macro->count, plural(macro->count), statement->count);
            note(a, macro->position, "it is defined here");
        }
        return;
    }
    place_macro(a, PLACED_MACRO, statement->name);
    Binding *parameters = evaluate_arguments(a, statement, macro);
    Recording recording;
    bool may_remember = a->depth == 0 && !a->may_place && a->options->detail == DETAIL_BYTES &&
                        expansion_start(a, macro, parameters, &recording);
    if (may_remember && expansion_replay(a, &recording)) {
        release_temporaries(a, parameters);
        return;
    }
    if (!open_scope(a, SCOPE_MACRO) || !push_call(a, macro))
        return;
    bind_parameters(a, parameters);
    run_body(a, macro->next, macro->jump);
    a->call_count--;
    if (a->stopped)
        return;
    close_scope(a);
    if (may_remember)
        expansion_remember(a, &recording);
    a->statement = statement;
    place_macro(a, PLACED_MACRO_END, statement->name);
}

static void run_include(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Slice path;
    Statement *first = NULL;
    if (!require_string(a, &cursor, &path) ||
        !load_file(a, statement->arguments->position, path, &first) || !push_call(a, NULL)) {
        a->stopped = true;
        return;
    }
    if (is_listing(a))
        buffer_format(a->options->log, "Including file %s\n", path.data);
    run_file(a, path, first);
    a->call_count--;
}

// Whether the statement is ready to run.
static bool prepare(Assembler *a, Statement *statement)
{
    parser_start(&a->parser, text_of(a, statement), statement->position, false);
    bool parsed = report_parse(a, parse_statement(&a->parser, statement));
    spend(a, a->parser.ops.count);
    if (parsed)
        return true;
    switch (statement->kind) {
    case S_IF:
    case S_ELIF:
    case S_ELSE:
    case S_ENDIF:
    case S_FOR:
    case S_NEXT:
    case S_MACRO:
    case S_INCLUDE:
        a->stopped = true;
        break;
    case S_ASSIGN:
    case S_DEFAULT:
        statement->name->reported = true;
        break;
    default:
        break;
    }
    statement->kind = S_INVALID;
    return false;
}

// Gives the statement to run next.
static Statement *run_statement(Assembler *a, Statement *statement, Body body)
{
    static void (*const simple[STATEMENT_KINDS])(Assembler *, const Statement *) = {
        [S_LABEL] = run_label,
        [S_GLOBAL_LABEL] = run_label,
        [S_OUTER_LABEL] = run_label,
        [S_ASSIGN] = run_assignment,
        [S_DEFAULT] = run_assignment,
        [S_INSTRUCTION] = run_instruction,
        [S_ALIGN] = run_align,
        [S_ASM] = run_asm,
        [S_ASSERT] = run_assert,
        [S_CLEAR] = run_clear,
        [S_COPYBLOCK] = run_copyblock,
        [S_CPU] = run_cpu,
        [S_EQUB] = run_data,
        [S_EQUD] = run_data,
        [S_EQUS] = run_data,
        [S_EQUW] = run_data,
        [S_ERROR] = run_error,
        [S_GUARD] = run_guard,
        [S_INCBIN] = run_incbin,
        [S_INCLUDE] = run_include,
        [S_MAPCHAR] = run_mapchar,
        [S_ORG] = run_org,
        [S_PRINT] = run_print,
        [S_PUTBASIC] = run_putbasic,
        [S_PUTFILE] = run_putfile,
        [S_PUTTEXT] = run_putfile,
        [S_RANDOMIZE] = run_randomize,
        [S_SAVE] = run_save,
        [S_SKIP] = run_skip,
        [S_SKIPTO] = run_skipto,
        [S_SOURCELINE] = run_sourceline,
    };
    switch (statement->kind) {
    case S_IF:
        return run_if(a, statement);
    case S_ELIF:
    case S_ELSE:
    case S_ENDIF:
        return continue_if(a, statement, body);
    case S_NEXT:
        return run_next(a, statement, body);
    case S_MACRO:
        a->impure = true;
        return define_macro(a, statement);
    case S_ENDMACRO:
        stop(a, statement->position, "this ENDMACRO has no MACRO");
        break;
    case S_FOR:
        run_for(a, statement);
        break;
    case S_CALL:
        run_call(a, statement);
        break;
    case S_OPEN:
        open_scope(a, SCOPE_BLOCK);
        break;
    case S_CLOSE:
        if (may_close(a, statement, SCOPE_BLOCK, body))
            close_scope(a);
        break;
    case S_INVALID:
        break;
    default:
        a->impure |= !(statement->kind == S_ASSIGN ||
                       (statement->kind >= S_EQUB && statement->kind <= S_EQUW));
        simple[statement->kind](a, statement);
    }
    return statement->next;
}

static void run_body(Assembler *a, Statement *first, const Statement *end)
{
    Body body = {a->depth, a->condition_count};
    Position limit = end ? end->position : UINT32_MAX;
    for (Statement *next = first; next && next->position < limit && !a->stopped;) {
        a->statement = next;
        spend(a, 1);
        bool stale =
            next->kind == S_UNPARSED || (next->kind == S_INSTRUCTION && next->cpu != a->parser.cpu);
        next = stale && !prepare(a, next) ? next->next : run_statement(a, next, body);
    }
    if (a->condition_count > body.condition_count) {
        stop(a, a->conditions[a->condition_count - 1].opener->position, "this IF has no ENDIF");
    } else if (a->depth > body.depth) {
        const Scope *scope = &a->scopes[a->depth];
        stop(a, scope->opener->position,
             scope->kind == SCOPE_LOOP ? "this FOR has no NEXT" : "this '{' has no '}'");
    }
}

bool load_file(Assembler *a, Position at, Slice path, Statement **first)
{
    Statement **loaded = table_get(&a->units, path);
    if (!loaded) {
        Slice saved;
        if (!read_input(a, at, path, &saved))
            return false;
        if (text_is_utf16(saved))
            return stop(a, at, "'%s' is UTF-16 text; save it as UTF-8", path.data);
        const SourceFile *file =
            sources_add(&a->program->sources, path.data, text_normalise(a->arena, saved));
        if (file->text.size > LARGEST_SOURCE - MIN(file->base, (Position)LARGEST_SOURCE))
            return stop(a, at, "with '%s', the source is larger than %d MiB", path.data,
                        LARGEST_SOURCE >> 20);
        loaded = NEW(a->arena, Statement *);
        if (!scan_statements(a->arena, file, &a->statement_room, loaded))
            return stop(a, at, "with '%s', the source has more than %d million statements",
                        path.data, MOST_STATEMENTS / 1000000);
        table_entry(a->arena, &a->units, path)->value = loaded;
    }
    *first = *loaded;
    return true;
}

void run_file(Assembler *a, Slice path, Statement *first)
{
    run_body(a, first, NULL);
    if (is_listing(a))
        buffer_format(a->options->log, "Processed file '%s' ok\n", path.data);
}
