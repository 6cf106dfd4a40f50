#include "dialect/assembler.h"

static void run_pass(Assembler *a, Slice path, Statement *first)
{
    Detail detail = a->final_pass ? a->options->detail : DETAIL_BYTES;
    a->detailed = detail >= DETAIL_STATEMENTS;
    a->symbolic = detail == DETAIL_SYMBOLIC;
    a->verbose = table_get(&a->parser.names, SLICE("VERBOSE"));
    a->may_place =
        a->detailed || (a->final_pass && (a->options->listing == LISTING_ON || a->verbose));
    a->parser.cpu = CPU_6502;
    a->work = a->next_check = 0;
    a->statement = NULL;
    a->labelled_address = NO_ADDRESS;
    a->scopes_opened = a->clears = 0;
    a->scopes[0].path = "";
    a->scopes[0].label_address = 0;
    a->seeded = a->saved_nameless = false;
    a->guards.count = a->program->regions.count = 0;
    for (size_t i = 0; i < COUNT(a->character_map); i++)
        a->character_map[i] = (uint8_t)i;
    random_seed(a, (uint32_t)a->options->time);

    begin_region(a, 0);
    run_file(a, path, first);
    end_region(a);
}

bool dialect_assemble(const DialectOptions *options, Program *program, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    *program = (Program){.sources.arena = arena};
    // The working state is large and short-lived, so it has an arena of its own.
    Arena *working = arena_new();
    Assembler *a = NEW(working, Assembler);
    a->memory = NEW(working, Memory);
    a->arena = a->parser.arena = arena;
    a->arena_at_start = arena_size(arena);
    a->statement_room = MOST_STATEMENTS;
    a->options = options;
    a->program = program;
    a->diagnostics = diagnostics;
    a->parser.spaced_mnemonics = options->spaced_mnemonics;

    Slice path = slice_of(options->source);
    Statement *first = NULL;
    if (predefine_symbols(a) && load_file(a, 0, path, &first))
        run_pass(a, path, first);
    // After lesser errors the second pass still runs, because only it can find undefined names.
    a->final_pass = true;
    if (!a->stopped)
        run_pass(a, path, first);
    program->has_bytes = a->emitted;
    bool succeeded = !a->errors && !a->stopped;
    arena_free(working);
    return succeeded;
}
