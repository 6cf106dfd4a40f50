// Targets for languages and other text.
#include "fuzz.h"

#include "base/path.h"
#include "basic/real.h"
#include "basic/tokenise.h"
#include "dialect/dialect.h"
#include "gfx/equb.h"
#include "image/inf.h"
#include "interpreter/interpreter.h"
#include "patch/unified.h"
#include "plan/kinds.h"
#include "plan/make.h"
#include "plan/shell.h"

#include <string.h>

// A failure has an error to show for it, and a success has none.
static void require_explained(bool succeeded, const Diagnostics *diagnostics)
{
    REQUIRE(succeeded == !diagnostics->errors);
    Buffer messages = buffer_new(diagnostics->arena);
    diagnostics_render(diagnostics, (DiagnosticStyle){0}, &messages);
}

// Every path but "missing" holds the same.
static const char *read_any(void *context, const char *path, Slice *contents)
{
    *contents = *(const Slice *)context;
    return text_equal(path, "missing") ? "No such file" : NULL;
}

static const char *read_source(void *context, const char *path, Slice *contents)
{
    const Slice *files = context;
    *contents = files[!text_equal(path, "main")];
    return NULL;
}

// The source, then what any other file holds.
void fuzz_dialect(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    Slice source = take_first_file(arena, &input);
    Slice files[] = {source, {slice_string(arena, input), input.size}};
    Buffer log = buffer_new(arena);
    DialectOptions options = {
        .source = "main",
        .default_output = "out",
        .listing = source.size & 1 ? LISTING_ON : LISTING_IF_VERBOSE,
        .has_disc = true,
        .detail = source.size & 2 ? DETAIL_STATEMENTS : DETAIL_BYTES,
        .time_is_utc = true,
        .files = {read_source, files},
        .log = &log,
    };
    bool assembled = dialect_assemble(&options, NEW(arena, Program), &diagnostics);
    require_explained(assembled, &diagnostics);
}

void fuzz_tokenise(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    Slice program;
    bool tokenised = basic_tokenise("listing", input, &program, &diagnostics);
    require_explained(tokenised, &diagnostics);
}

void fuzz_inf(Arena *arena, Slice input)
{
    Member file = {0};
    Member again = {0};
    if (inf_read(arena, input, &file) || slice_of(file.name).size > 100)
        return;
    REQUIRE(!inf_read(arena, inf_write(arena, &file), &again));
    REQUIRE(text_equal(again.name, file.name) && again.locked == file.locked);
    REQUIRE(again.load == file.load && again.exec == file.exec);
}

// What each file holds, then the patch.
void fuzz_unified(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    Slice file = take_first_file(arena, &input);
    PatchedFiles changed = {0};
    bool applied =
        unified_apply(&diagnostics, "patch", input, (FileReader){read_any, &file}, &changed);
    require_explained(applied, &diagnostics);
    vec_each (result, &changed)
        REQUIRE(path_is_inside(path_clean(arena, result->path)));
}

void fuzz_equb(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    EqubBlock block;
    EqubBlock again;
    const char *label = input.size % 2 ? "data" : NULL;
    if (!equb_read(&diagnostics, "source", input, label, &block))
        return;
    Slice bytes = slice_part(input, 0, 1 + input.size % 23);
    REQUIRE(equb_read(&diagnostics, "source", equb_replace(arena, &block, bytes), label, &again));
    REQUIRE(slice_equal(again.bytes, bytes));
}

void fuzz_make_output(Arena *arena, Slice input)
{
    make_read_commands(arena, "Makefile", input, &(Plan){0});

    // Any one line, once quoted, is read back as one word.
    const char *word = slice_string(arena, slice_part(input, 0, strcspn(input.data, "\n")));
    const char *line = text_format(arena, "echo %s", shell_quote(arena, word));
    Step step = shell_parse(arena, line, (Strings){0});
    REQUIRE(!step.words.count || (step.words.count == 2 && text_equal(step.words.items[1], word)));
}

void fuzz_ini(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    Project project = {"/project", "project"};
    Plan plan = {0};
    bool loaded = ini_load(&project, text_normalise(arena, input), &diagnostics);
    require_explained(loaded, &diagnostics);
    if (!loaded || !ini_has_steps(&project))
        return;
    Status status = ini_plan_steps(&project, (Choice){0}, &plan, &diagnostics);
    require_explained(status == STATUS_OK, &diagnostics);
    if (status == STATUS_OK)
        ini_plan_checks(arena, &project, &plan);
}

// A style and a count of digits, as in @%, then a number in BASIC's notation.
void fuzz_numeral(Arena *arena, Slice input)
{
    Reader reader = {input};
    uint32_t format = (uint32_t)reader_number(&reader, 2) << 8;
    Numeral numeral;
    real_parse((const uint8_t *)slice_string(arena, reader.rest), &numeral);
    Real x = numeral.is_real ? numeral.real : real_from_integer(numeral.integer);
    Real results[] = {x,           real_sqr(x), real_exp(x),     real_ln(x),
                      real_tan(x), real_asn(x), real_power(x, x)};
    for (size_t i = 0; i < COUNT(results); i++) {
        char text[REAL_LONGEST_TEXT];
        REQUIRE(results[i].fault || real_format(results[i], format, text) <= sizeof text);
    }
}

static bool find_basic_file(void *context, unsigned drive, const char *name, FoundFile *found)
{
    const Slice *files = context;
    Slice contents = files[!text_equal(name, "$.MAIN")];
    *found = (FoundFile){{"$.FILE", 0xFFFF1900, 0xFFFF8023, contents}, "file"};
    return drive == 0 && !text_equal(name, "$.MISSING");
}

// The program, as a listing or tokenised, then what any other file holds.
void fuzz_interpreter(Arena *arena, Slice input)
{
    static const Cache no_cache;
    static Toolchain toolchain;
    static Encoder *encoder; // asks ca65 for the opcodes, once
    if (!encoder) {
        toolchain = toolchain_find(arena_new());
        encoder = encoder_new(&toolchain, &no_cache);
    }
    Diagnostics diagnostics = {.arena = arena};
    Slice program = take_first_file(arena, &input);
    Slice files[] = {program, input};
    const char *programs[] = {"MAIN"};
    const char *typed[] = {"1,two", "Y"};
    InterpreterOptions options = {
        .files = {find_basic_file, files},
        .programs = STRINGS(programs),
        .inputs = STRINGS(typed),
        .most_steps = 5000,
        .detail = program.size % 2 ? DETAIL_STATEMENTS : DETAIL_BYTES,
        .encoder = encoder,
    };
    bool succeeded = interpreter_run(&options, NEW(arena, Interpretation), &diagnostics);
    require_explained(succeeded, &diagnostics);
}
