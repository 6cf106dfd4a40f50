// The state of one run of the dialect, shared by the files in this folder. The source runs twice:
// the first pass fixes every symbol, and the second makes the program.
#pragma once

#include "dialect/dialect.h"
#include "dialect/functions.h"

enum {
    LARGEST_SOURCE = 128 << 20,
    MOST_STATEMENTS = 4 * 1000 * 1000,
    VALUE_STACK_SIZE = 4096,
    NO_ADDRESS = INT32_MAX,
};

typedef enum {
    BINDING_VALUE,
    BINDING_HERE,
    BINDING_CPU,
    BINDING_TIME,
    BINDING_BROKEN, // its definition failed, so its uses fail without another message
} BindingKind;

// What a name means in one scope.
typedef struct Binding {
    Value value;
    Name *name;
    struct Binding *hidden;  // the same name's binding further out
    struct Binding *sibling; // the next in the same scope
    Symbol *symbol;          // null for parameters, loop variables and predefined names
    uint16_t depth;
    uint8_t kind; // BindingKind
} Binding;

typedef enum { SCOPE_TOP, SCOPE_BLOCK, SCOPE_LOOP, SCOPE_MACRO } ScopeKind;

typedef struct {
    Binding *variable;
    double last;
    double step;
    bool repeated;
    bool was_elastic;
    bool pads; // it starts from the current address, so it runs less as the code before it grows
} Loop;

typedef struct {
    ScopeKind kind;
    uint32_t number; // in order of opening, which is the same in both passes
    Statement *opener;
    Binding *symbols;    // kept for the second pass
    Binding *parameters; // dropped when the scope closes
    Loop loop;
    // For the paths of labels
    const char *path;
    const char *label_path; // of the latest label, or null
    uint32_t label_address; // of the latest label, else `start`
    uint32_t start;
} Scope;

typedef struct {
    const Statement *opener;
    bool taken;
    bool had_else;
} Condition;

// A macro call or an INCLUDE in progress.
typedef struct {
    Position position;
    const Statement *macro;
} Call;

typedef enum { CLASH_NONE, CLASH_GUARD, CLASH_OVERLAP, CLASH_END } ClashKind;

// Bytes placed where they may not go. The message waits until the extent is known.
typedef struct {
    ClashKind kind;
    uint32_t address;
    uint32_t count;
    size_t diagnostic;
} Clash;

typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

// A macro call whose bytes may be worth remembering.
typedef struct {
    double key[9]; // the macro, then its arguments
    size_t key_size;
    uint32_t address;
    uint32_t scopes_opened;
} Recording;

// The 64 KiB image. It is not wiped between passes.
typedef struct {
    Cell cells[MEMORY_SIZE];
    uint8_t marks[MEMORY_SIZE];
    Form first_forms[MEMORY_SIZE];   // 1 + the form that the first pass put here, or 0
    Position positions[MEMORY_SIZE]; // of the statement or guard that starts here
    uint32_t owners[MEMORY_SIZE];    // see SavedRange
} Memory;

struct Assembler {
    Arena *arena;
    const DialectOptions *options;
    Program *program;
    Diagnostics *diagnostics;
    Parser parser;
    Table units;      // path to the file's first Statement
    Table inputs;     // path to its Slice
    Table expansions; // a Recording's key to what the call emitted
    const SourceFile *parsing;
    Memory *memory;
    VEC(Binding *) kept; // each scope's symbols, by the scope's number
    Binding *spare_bindings;
    const Name *verbose; // null if the source never mentions VERBOSE

    bool final_pass;
    bool detailed; // the final pass of a detailed program
    bool symbolic; // likewise
    bool may_place;
    bool forward_is_error;
    bool stopped;  // by an error that leaves no sense in what follows
    bool doubtful; // an error has made addresses unreliable, so checks on them are off
    size_t errors;
    size_t arena_at_start;
    size_t statement_room;

    // Reset for each pass
    uint64_t work;
    uint64_t next_check;
    Statement *statement;
    uint32_t address;
    uint32_t labelled_address;
    uint32_t scopes_opened;
    uint32_t clears;
    uint32_t random;
    bool seeded;
    bool read_address; // set whenever an expression uses P% or *
    bool impure;       // set by whatever a remembered expansion could not repeat
    bool saved_nameless;
    bool emitted;
    bool elastic; // what is being emitted is padding
    VEC(uint32_t) guards;
    Clash clash;
    Position resized; // an instruction that changed size between the passes, in cleared memory
    uint8_t character_map[256];

    unsigned depth; // scopes[depth] is the current scope
    unsigned condition_count;
    unsigned call_count;
    unsigned eval_depth;
    size_t stack_top;
    Scope scopes[DEEPEST_NESTING + 1];
    Condition conditions[DEEPEST_NESTING];
    Call calls[2 * DEEPEST_NESTING];
    Value stack[VALUE_STACK_SIZE];
};

// report.c

// Both return false. After `fail` the run goes on to find more errors; after `stop` it ends.
PRINTF_LIKE(3) bool fail(Assembler *a, Position at, const char *format, ...);
PRINTF_LIKE(3) bool stop(Assembler *a, Position at, const char *format, ...);
// Adds to the error just reported by a statement that had not failed before.
PRINTF_LIKE(3) void note(Assembler *a, Position at, const char *format, ...);
PRINTF_LIKE(3) void warn(Assembler *a, Position at, const char *format, ...);
// Reports what the parser found. Returns `parsed`.
bool report_parse(Assembler *a, bool parsed);
void report_undefined(Assembler *a, const Op *use);
void check_limits(Assembler *a);

// Counts work done, so that a source that never ends is refused.
static inline void spend(Assembler *a, size_t work)
{
    a->work += work;
    if (a->work > a->next_check)
        check_limits(a);
}

// evaluate.c

// Each evaluates the expression at `*cursor` and moves on to the next. `evaluate` allows forward
// references. The `require` functions do not, and report all that goes wrong.
Evaluation evaluate(Assembler *a, const Op **cursor, Value *value);
bool require_value(Assembler *a, const Op **cursor, Value *value);
bool require_number(Assembler *a, const Op **cursor, double *number);
bool require_string(Assembler *a, const Op **cursor, Slice *string);
bool require_integer(Assembler *a, const Op **cursor, int32_t *integer);
bool require_in_range(Assembler *a, const Op **cursor, const char *what, uint32_t highest,
                      uint32_t *integer);
Evaluation evaluate_text(Assembler *a, Position at, Slice text, Value *value);
bool fail_as_integer(Assembler *a, Position at, bool is_string, double number);

static inline bool to_integer(Assembler *a, Position at, Value value, int32_t *integer)
{
    if (value.string || !(value.number >= INT32_MIN && value.number <= UINT32_MAX))
        return fail_as_integer(a, at, value.string, value.number);
    *integer = (int32_t)(uint32_t)(int64_t)value.number;
    return true;
}

bool to_range(Assembler *a, Position at, Value value, const char *what, uint32_t highest,
              uint32_t *integer);
Evaluation make_string(Assembler *a, Slice text, Value *value);

// terms.c

const Term *term_for_binding(Assembler *a, const Binding *binding, Value value);
const Term *term_for_address(Assembler *a);
const Term *term_for_result(Assembler *a, const Op *op, const Value *operands, Value result);

// symbols.c

bool predefine_symbols(Assembler *a);
bool open_scope(Assembler *a, ScopeKind kind);
void close_scope(Assembler *a);
// Parameters and loop variables are made anew in each pass.
Binding *new_temporary(Assembler *a, Name *name, Value value);
// Gives the current scope a list of temporaries, until it closes.
void bind_parameters(Assembler *a, Binding *parameters);
void release_temporaries(Assembler *a, Binding *list);
// Gives the current scope a temporary, until `unbind`.
Binding *bind_temporary(Assembler *a, Name *name, Value value);
void unbind(Assembler *a, Binding *binding);
bool require_new_name(Assembler *a, Name *name, unsigned depth);
void run_label(Assembler *a, const Statement *statement);
void run_assignment(Assembler *a, const Statement *statement);

// label_paths.c

void path_enter_scope(Assembler *a);
void path_enter_trip(Assembler *a, const Binding *variable);
void path_leave_scope(Assembler *a);
const char *path_for_label(Assembler *a, const Name *name);

// memory.c

void begin_region(Assembler *a, uint32_t address);
void end_region(Assembler *a);
// Moves the address on. Returns the cells to fill, or null if there are none. The first already
// holds its flags.
Cell *claim(Assembler *a, uint32_t size);
bool require_span(Assembler *a, const Op **cursor, uint32_t highest_end, Span *span);
uint32_t next_guard(Assembler *a, uint32_t address);
uint32_t count_padding(const Assembler *a, Span span);
bool was_cleared(const Assembler *a, uint32_t address);
void run_org(Assembler *a, const Statement *statement);
void run_guard(Assembler *a, const Statement *statement);
void run_clear(Assembler *a, const Statement *statement);
void run_copyblock(Assembler *a, const Statement *statement);

// instructions.c

void run_instruction(Assembler *a, const Statement *instruction);
void run_asm(Assembler *a, const Statement *statement);
void run_cpu(Assembler *a, const Statement *statement);

// data.c

void run_data(Assembler *a, const Statement *statement);
void run_incbin(Assembler *a, const Statement *statement);
void run_skip(Assembler *a, const Statement *statement);
void run_skipto(Assembler *a, const Statement *statement);
void run_align(Assembler *a, const Statement *statement);
void run_mapchar(Assembler *a, const Statement *statement);
void run_randomize(Assembler *a, const Statement *statement);

// output.c

// Reads the file once, and stops the run if it cannot be read.
bool read_input(Assembler *a, Position at, Slice path, Slice *contents);
// Whether statements are being listed at this point of the source.
bool is_listing(const Assembler *a);
Placed *place_statement(Assembler *a, PlacedKind kind, uint32_t size);

// Adds the current statement to the program, if anything will look at it. Otherwise gives null.
static inline Placed *place(Assembler *a, PlacedKind kind, uint32_t size)
{
    return a->may_place ? place_statement(a, kind, size) : NULL;
}

void run_print(Assembler *a, const Statement *statement);
void run_assert(Assembler *a, const Statement *statement);
void run_error(Assembler *a, const Statement *statement);
void run_sourceline(Assembler *a, const Statement *statement);
void run_save(Assembler *a, const Statement *statement);
void run_putfile(Assembler *a, const Statement *statement);
void run_putbasic(Assembler *a, const Statement *statement);

// expansions.c

// False if a call with these arguments cannot be remembered.
bool expansion_start(Assembler *a, const Statement *macro, const Binding *parameters,
                     Recording *recording);
// Emits what the same call emitted before. False if there has been none.
bool expansion_replay(Assembler *a, const Recording *recording);
void expansion_remember(Assembler *a, const Recording *recording);

// control.c

// Reads and splits a source file, once.
bool load_file(Assembler *a, Position at, Slice path, Statement **first);
void run_file(Assembler *a, Slice path, Statement *first);
