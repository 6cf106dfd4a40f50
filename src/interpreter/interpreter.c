// Starts each program on a fresh machine, and catches what unwinds it.
#include "interpreter/machine.h"

#include "basic/tokenise.h"

enum {
    MODEL_B_PAGE = 0x1900, // with DFS
    MODEL_B_HIMEM = 0x7C00,
    LOWEST_HOST_PAGE = 0xE00,
    SECOND_PROCESSOR_PAGE = 0x800,
    HIBASIC_HIMEM = 0xB800,
    USUAL_FORMAT = 0x90A,
    POWER_ON_SEED = 0x575241,
    OTHER_SIDE = 2,
};

// A program that is not on the current drive may be on the other side of its disc.
static DiscFile *find_program(Machine *m, const char *name)
{
    DiscFile *file = find_file(m, slice_of(name));
    if (!file && name[0] != ':')
        file = find_file(m, slice_of(text_format(m->arena, ":%u.%s", m->drive ^ OTHER_SIDE, name)));
    if (!file)
        raise_error(m, ERROR_FATAL, "there is no program called '%s'", name);
    return file;
}

// BASIC saves a program with PAGE as its load address, which tells what machine it was written on.
static void choose_memory_map(Machine *m, const DiscFile *program)
{
    const InterpreterOptions *options = m->options;
    uint16_t saved_from = (uint16_t)program->load;
    bool is_page =
        saved_from >= SECOND_PROCESSOR_PAGE && saved_from <= 0x2000 && !(saved_from & 0xFF);
    m->page = options->page ? options->page : is_page ? saved_from : MODEL_B_PAGE;
    m->is_second_processor = m->page < LOWEST_HOST_PAGE;
    m->has_screen = !options->himem && !m->is_second_processor;
    m->himem = options->himem ? options->himem : m->has_screen ? MODEL_B_HIMEM : HIBASIC_HIMEM;
    m->top = m->heap = 0;
}

static void start_program(Machine *m, const char *name)
{
    const InterpreterOptions *options = m->options;
    m->statement = m->handler = NULL;
    m->call_count = 0;
    close_channel(m, 0);
    DiscFile *program = find_program(m, name);
    m->spare_directory = (char)(options->directory ? 0 : program->name[0]);
    record_variables(m);
    m->defined.count = 0;
    choose_memory_map(m, program);
    memory_reset(m);
    load_program(m, program);
}

static void assign_definitions(Machine *m)
{
    vec_each (definition, &m->options->definitions) {
        Buffer tokens = buffer_new(m->arena);
        basic_tokenise_text(slice_of(*definition), true, &tokens);
        buffer_byte(&tokens, '\r');
        m->cursor = (const uint8_t *)tokens.data;
        m->defining = *definition;
        do_assignment(m);
    }
    m->defining = NULL;
}

static void unwind(Machine *m)
{
    m->locals.count = 0;
    m->nesting = m->call_count = m->for_count = m->repeat_count = m->gosub_count = 0;
    m->definition = NULL;
    m->opt = OPT_OUTSIDE;
    m->data = m->memory->bytes + m->page;
}

static bool run_program(Machine *m, const char *name)
{
    switch (setjmp(m->jump)) {
    case JUMP_NONE:
        start_program(m, name);
        unwind(m);
        assign_definitions(m);
        m->cursor = m->data;
        break;
    case JUMP_RUN:
        unwind(m);
        m->lomem = m->top;
        clear_variables(m);
        m->handler = NULL;
        m->cursor = m->data;
        break;
    case JUMP_ERROR:
        if (!m->handler || m->error.number == ERROR_FATAL)
            return false;
        unwind(m);
        m->steps += 64;
        m->cursor = m->handler;
        break;
    default:
        // A program that shows an error and ends has failed, however politely.
        m->call_count = 0;
        return !m->reported;
    }
    run_statements(m, NULL);
    return true;
}

static bool run_all(Machine *m)
{
    const InterpreterOptions *options = m->options;
    size_t errors = m->diagnostics->errors;
    m->detailed = options->detail >= DETAIL_STATEMENTS;
    m->drive = options->drive;
    m->directory = (char)(options->directory ? options->directory : '$');
    m->random = POWER_ON_SEED;
    memory_set(m, resident_address('@'), USUAL_FORMAT, 4);
    vec_each (name, &options->programs) {
        bool ended = run_program(m, *name);
        if (!ended && !m->needs_basic_4)
            report_machine_error(m);
        if (!ended || m->diagnostics->errors != errors)
            return false;
    }
    record_variables(m);
    finish_program(m);
    return true;
}

bool interpreter_run(const InterpreterOptions *options, Interpretation *result,
                     Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    for (bool is_basic_4 = options->version == BASIC_4;; is_basic_4 = true) {
        *result = (Interpretation){.program.sources.arena = arena, .printed = buffer_new(arena)};
        // The machine is large and short-lived, so it has an arena of its own.
        Arena *working = arena_new();
        Machine *m = NEW(working, Machine);
        m->memory = NEW(working, Memory);
        m->arena = arena;
        m->options = options;
        m->result = result;
        m->diagnostics = diagnostics;
        m->is_basic_4 = is_basic_4;
        bool succeeded = run_all(m);
        bool again = m->needs_basic_4;
        arena_free(working);
        if (!again)
            return succeeded;
    }
}
