// The state of a running BASIC, shared by the files of the interpreter.
//
// Programs overwrite themselves with overlays, take addresses from DIM and read back their own
// output. So the text runs from the bytes in a 64 KiB memory, and variables take the same room in
// it as they do in real BASIC. An error unwinds everything, as it does there, with longjmp.
#pragma once

#include "base/table.h"
#include "basic/real.h"
#include "basic/tokens.h"
#include "interpreter/interpreter.h"

#include <setjmp.h>
#include <stdnoreturn.h>

enum {
    LONGEST_STRING = 255,
    MOST_FOR_LOOPS = 10,
    MOST_REPEAT_LOOPS = 20,
    MOST_GOSUBS = 26,
    MOST_CHANNELS = 5,
    DEEPEST_NESTING = 2000, // of calls and brackets together
    RESIDENT_INTEGERS = 0x400,
    RESIDENT_SIZE = 27 * 4,
    ROM_START = 0x8000,
};

typedef enum { TYPE_INTEGER, TYPE_REAL, TYPE_STRING } Type;

typedef struct {
    Type type;
    int32_t integer;
    Real real;
    uint8_t length;
    char text[LONGEST_STRING];
} Value;

typedef enum {
    PLACE_INTEGER,
    PLACE_REAL,
    PLACE_STRING, // a descriptor: address, capacity, length
    PLACE_BYTE,   // ?address
    PLACE_WORD,   // !address
    PLACE_TEXT,   // $address
} PlaceKind;

// Something that can be assigned to.
typedef struct {
    PlaceKind kind;
    uint16_t address;
} Place;

// A variable, an array, or a procedure or function.
typedef struct {
    Slice name;          // as it is written, with FN or PROC, % or $, and an array's bracket
    uint32_t generation; // it exists while this is the machine's
    uint16_t address;    // of its value, its first element or its parameter list
    uint8_t dimensions;
    uint16_t sizes[15];
    Position position;
} Variable;

typedef struct {
    Place place;
    Value value;
} Local;

typedef struct {
    Place counter;
    int32_t limit, step;
    Real real_limit, real_step;
    const uint8_t *body;
} ForLoop;

// A call of a procedure or function that has not yet returned.
typedef struct {
    const uint8_t *statement;
    uint8_t token;
} Call;

typedef struct {
    const char *name;
    const char *label;
    unsigned drive;
    uint32_t load, exec;
    Buffer contents;
    bool exists;
    bool written;
    Position position; // of the statement that wrote it
    // If it was saved from memory: where its code is to run, and its bytes' marks and owners
    uint32_t start;
    const Cell *marks;
    const uint32_t *owners;
    // If it has been loaded as a program: its listing, and each byte's offset in that
    const SourceFile *source;
    const uint32_t *offsets;
    size_t program_size;
    uint32_t loaded_at;
} DiscFile;

typedef struct {
    DiscFile *file; // null while it is closed
    uint32_t pointer;
    bool writable;
    bool has_written;
    bool met_end;
} Channel;

// A byte's mark holds the flags of a Cell, an opcode's Form, and these.
enum {
    MARK_UNKNOWN = 0x2000, // a real machine has something here that lave has not
    MARK_ROM = 0x1000,
    MARK_READ = 0x0800, // so a write to it is probably a change to the same thing
    CELL_BITS = 0xFFFF & ~(MARK_UNKNOWN | MARK_ROM | MARK_READ),
};

typedef struct {
    uint8_t bytes[MEMORY_SIZE + 16]; // ends with end-of-program marks, to stop any scan
    Cell marks[MEMORY_SIZE];
    uint16_t distances[MEMORY_SIZE]; // for an opcode, P% less the address where it is stored
    uint32_t owners[MEMORY_SIZE];    // 1 + an index into Machine.records
} Memory;

// A statement that put bytes in memory or set a label, in any pass.
typedef struct {
    Placed placed;
    uint16_t stored_at; // differs from its address under OPT 4
    bool is_poke;
    bool in_call;
} Record;

// clang-format off
#define BASIC_ERRORS(X) \
    X(FATAL, 0, "") X(OUT_OF_RANGE, 1, "Out of range") X(BYTE, 2, "Byte") X(INDEX, 3, "Index") \
    X(MISTAKE, 4, "Mistake") X(MISSING_COMMA, 5, "Missing ,") X(TYPE, 6, "Type mismatch") \
    X(NO_FN, 7, "No FN") X(STRING_RANGE, 8, "$ range") X(MISSING_QUOTE, 9, "Missing \"") \
    X(BAD_DIM, 10, "Bad DIM") X(DIM_SPACE, 11, "DIM space") X(NOT_LOCAL, 12, "Not LOCAL") \
    X(NO_PROC, 13, "No PROC") X(ARRAY, 14, "Array") X(SUBSCRIPT, 15, "Subscript") \
    X(SYNTAX, 16, "Syntax error") X(DIVISION, 18, "Division by zero") \
    X(LONG_STRING, 19, "String too long") X(TOO_BIG, 20, "Too big") X(ROOT, 21, "-ve root") \
    X(LOG_RANGE, 22, "Log range") X(ACCURACY, 23, "Accuracy lost") X(EXP_RANGE, 24, "Exp range") \
    X(BAD_MODE, 25, "Bad MODE") X(NO_VARIABLE, 26, "No such variable") \
    X(MISSING_BRACKET, 27, "Missing )") X(BAD_HEX, 28, "Bad HEX") \
    X(NO_ROUTINE, 29, "No such FN/PROC") X(BAD_CALL, 30, "Bad call") X(ARGUMENTS, 31, "Arguments") \
    X(NO_FOR, 32, "No FOR") X(UNMATCHED_FOR, 33, "Can't Match FOR") \
    X(FOR_VARIABLE, 34, "FOR variable") X(MANY_FORS, 35, "Too many FORs") X(NO_TO, 36, "No TO") \
    X(MANY_GOSUBS, 37, "Too many GOSUBs") X(NO_GOSUB, 38, "No GOSUB") \
    X(ON_SYNTAX, 39, "ON syntax") X(ON_RANGE, 40, "ON range") X(NO_LINE, 41, "No such line") \
    X(NO_DATA, 42, "Out of DATA") X(NO_REPEAT, 43, "No REPEAT") \
    X(MANY_REPEATS, 44, "Too many REPEATs") X(MISSING_HASH, 45, "Missing #") \
    X(MANY_OPEN, 192, "Too many open") X(READ_ONLY, 193, "Read only") X(OPEN, 194, "Open") \
    X(EXISTS, 196, "Exists") X(DISC_FULL, 198, "Disk full") X(BAD_NAME, 204, "Bad name") \
    X(BAD_DRIVE, 205, "Bad drive") X(BAD_DIRECTORY, 206, "Bad dir") X(NOT_FOUND, 214, "Not found") \
    X(CHANNEL, 222, "Channel") X(END_OF_FILE, 223, "EOF") X(BAD_ADDRESS, 252, "Bad address")

// BASIC's own numbers, which programs test. ON ERROR cannot trap a fatal one.
typedef enum {
#define X(name, number, text) ERROR_##name = (number),
    BASIC_ERRORS(X)
#undef X
} ErrorNumber;
// clang-format on

typedef struct {
    uint8_t number;
    unsigned line;
    Position position;
    size_t report_size; // how much of the message REPORT prints
    char message[512];
} Error;

typedef enum { JUMP_NONE, JUMP_ERROR, JUMP_RUN, JUMP_END } Jump;

enum { OPT_LIST = 1, OPT_ERRORS = 2, OPT_OFFSET = 4, OPT_OUTSIDE = 0xFF };

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): there is only one
    Arena *arena;
    const InterpreterOptions *options;
    Interpretation *result;
    Diagnostics *diagnostics;
    Memory *memory;
    const Opcodes *opcodes;
    bool is_basic_4;
    bool needs_basic_4;
    uint64_t steps;

    // Where it is
    const uint8_t *cursor;
    const uint8_t *statement;
    const uint8_t *definition; // while arguments are evaluated, ERL gives the line of the DEF
    const uint8_t *data;
    const uint8_t *handler; // ON ERROR's statements
    uint16_t lines[1024];   // the addresses of lines that have been looked for, by hashed number
    const char *defining;   // the definition from the command line that is being assigned
    jmp_buf jump;
    Error error;
    bool reported; // the program has trapped the error and shown it

    // The memory map
    uint32_t page, top, lomem, heap, himem;
    bool has_screen; // MODE moves HIMEM
    bool is_second_processor;

    Table variables;
    VEC(Variable *) defined;
    uint32_t generation;
    VEC(Local) locals;
    Call calls[DEEPEST_NESTING];
    ForLoop for_loops[MOST_FOR_LOOPS];
    const uint8_t *repeats[MOST_REPEAT_LOOPS];
    const uint8_t *gosubs[MOST_GOSUBS];
    unsigned nesting, call_count, for_count, repeat_count, gosub_count;
    uint64_t random; // 33 bits
    uint32_t time_offset;

    // The assembler
    uint8_t opt;
    bool labelled; // the next bytes are at a label
    bool detailed;
    VEC(Record) records;
    VEC(Symbol *) assigned; // the last value of each numeric variable
    Table assigned_by_name;

    // The screen and keyboard
    uint8_t count;
    uint8_t vdu_parameters; // still to come
    size_t inputs_taken;

    // The filing system
    Table files;
    VEC(DiscFile *) written;
    VEC(DiscFile *) texts; // programs in memory, oldest first
    Channel channels[MOST_CHANNELS];
    unsigned drive;
    char directory;
    char spare_directory; // becomes current if a file is found only there
} Machine;

// Errors and limits: errors.c

// The message is BASIC's own, then the detail.
PRINTF_LIKE(3) noreturn void raise_error(Machine *m, ErrorNumber number, const char *format, ...);
// An error raised by BRK, with the program's own number and text.
noreturn void raise_own_error(Machine *m, uint8_t number, Slice text);
noreturn void raise_expecting(Machine *m, ErrorNumber number, const char *wanted);
noreturn void raise_unsupported(Machine *m, uint8_t token);
noreturn void raise_out_of_steps(Machine *m);
// Does nothing in BASIC 4. In BASIC II it fails, or asks for the run to be made again in BASIC 4.
void require_basic_4(Machine *m, ErrorNumber number, const char *detail);
void report_machine_error(const Machine *m);

static inline void spend(Machine *m, size_t steps)
{
    m->steps += steps;
    if (m->steps > m->options->most_steps)
        raise_out_of_steps(m);
}

static inline void nest(Machine *m)
{
    if (++m->nesting > DEEPEST_NESTING)
        raise_error(m, ERROR_FATAL, "No room: calls and brackets nest at most %d deep",
                    DEEPEST_NESTING);
}

// The program's text: text.c

static inline uint8_t next(Machine *m)
{
    while (*m->cursor == ' ')
        m->cursor++;
    return *m->cursor;
}

static inline bool take(Machine *m, uint8_t c)
{
    bool found = next(m) == c;
    m->cursor += found;
    return found;
}

static inline bool at_statement_end(Machine *m)
{
    uint8_t c = next(m);
    return c == ':' || c == '\r' || c == TOKEN_ELSE;
}

void expect_end(Machine *m);
void expect_comma(Machine *m);
void expect_bracket(Machine *m);
void skip_line(Machine *m);
// Moves from the end of a line to the start of the next, or ends the program.
void enter_line(Machine *m);
// Lines are known by their headers. Null after the last.
const uint8_t *first_line(Machine *m);
const uint8_t *line_after(Machine *m, const uint8_t *line);
// A line number, tokenised or computed, as its line.
const uint8_t *take_line(Machine *m);
// To be called when the lines may have moved.
void forget_lines(Machine *m);
Position position_of(const Machine *m, const uint8_t *text);
// To be called when a file has been loaded, in case it is a program.
void note_load(Machine *m, DiscFile *file, uint32_t address);

// Memory: memory.c

static inline uint16_t resident_address(char letter)
{
    return (uint16_t)(RESIDENT_INTEGERS + 4 * (letter - '@'));
}

void memory_reset(Machine *m);
void memory_set_mode(Machine *m, uint8_t mode);
// On a second processor, an address that starts FFFF is in the other one, which lave has not.
void require_own_address(Machine *m, uint32_t address);
// BASIC's own accesses, to its variables.
uint32_t memory_get(const Machine *m, uint32_t address, unsigned size);
void memory_set(Machine *m, uint32_t address, uint32_t value, unsigned size);
// A program's accesses.
uint32_t peek(Machine *m, uint32_t address, unsigned size);
void poke(Machine *m, uint32_t address, uint32_t value, unsigned size);
// Text up to a carriage return.
void peek_text(Machine *m, uint32_t address, Value *value);

// Variables: variables.c

typedef enum {
    NAME_ABSENT,    // nothing that can be assigned to starts here
    NAME_UNDEFINED, // the cursor is past the name
    NAME_FOUND,
} Lookup;

// Forgets all but the resident integers.
void clear_variables(Machine *m);
// The name at the cursor, with any % or $, and any bracket.
Slice take_name(Machine *m);
Variable *find_variable(Machine *m, Slice name);
// Takes room for the name and `size` zero bytes of value.
Variable *create_variable(Machine *m, Slice name, uint32_t size);
Lookup take_place(Machine *m, Place *place);
// Creates a variable that does not exist yet.
Place take_target(Machine *m);
noreturn void raise_undefined(Machine *m, Slice name);
void fetch(Machine *m, Place place, Value *value);
void assign(Machine *m, Place place, const Value *value);
void do_dim(Machine *m);

static inline bool holds_text(Place place)
{
    return place.kind == PLACE_STRING || place.kind == PLACE_TEXT;
}

// Expressions: evaluate.c, functions.c

static inline void set_integer(Value *value, int32_t integer)
{
    value->type = TYPE_INTEGER;
    value->integer = integer;
}

static inline Slice text_of(const Value *value)
{
    return (Slice){value->text, value->length};
}

// Fails if the number carries a fault.
void set_real(Machine *m, Value *value, Real real);
void set_text(Machine *m, Value *value, Slice text);
void append_text(Machine *m, Value *value, Slice text);
int32_t as_integer(Machine *m, const Value *value);
Real as_real(Machine *m, const Value *value);
Slice as_text(Machine *m, const Value *value);
void negate(Machine *m, Value *value);

void evaluate_any(Machine *m, Value *value);
int32_t evaluate_integer(Machine *m);
// The tightest kind of operand, which is what functions and unary operators take.
void evaluate_factor(Machine *m, Value *value);
int32_t evaluate_integer_factor(Machine *m);
void take_number(Machine *m, Value *value);
// A string in quotes, or else the text up to a comma, as DATA and INPUT have them.
void take_item(Machine *m, Value *value);
// The token has been taken.
void evaluate_function(Machine *m, uint8_t token, Value *value);
// TIME, which counts steps so that every run is the same.
int32_t machine_time(const Machine *m);
// What VAL makes of a string.
void text_to_number(Machine *m, Value *value);
void number_to_text(Machine *m, Value *value, bool hex, uint32_t format);

// Statements: statements.c, control.c, routines.c. Each starts after its keyword.

// Runs until the innermost call returns, with a function's result in `value`.
void run_statements(Machine *m, Value *value);
void do_assignment(Machine *m);
// "=", an integer and the end of the statement.
uint32_t take_assigned_integer(Machine *m);
// Loads a program at PAGE.
void load_program(Machine *m, DiscFile *file);
void do_if(Machine *m);
void do_for(Machine *m);
void do_next(Machine *m);
void do_repeat(Machine *m);
void do_until(Machine *m);
void do_goto(Machine *m);
void do_gosub(Machine *m);
void do_return(Machine *m);
void do_on(Machine *m);
void do_local(Machine *m);
void call_routine(Machine *m, Value *value);

// The screen and keyboard: console.c

void check_printed_size(Machine *m);
void write_character(Machine *m, uint8_t c);
void print_text(Machine *m, Slice text);
void print_new_line(Machine *m);
// The first character of the next line that the user has supplied, or else a carriage return.
uint8_t read_key(Machine *m);
void do_print(Machine *m);
void do_input(Machine *m);
void do_vdu(Machine *m);

// The assembler: assemble.c, records.c

void do_assembler(Machine *m);
const Opcodes *machine_opcodes(Machine *m);
// Gives the owner of the statement's bytes.
uint32_t add_record(Machine *m, Record record);
// Keeps the numeric variables as symbols, before they are cleared.
void record_variables(Machine *m);
// Makes the Program, from the files that were written and the last pass of each piece of code.
void finish_program(Machine *m);

// Files: filing.c, channels.c, commands.c

// Names are as the program wrote them, with or without a drive and directory. Null if there is
// none.
DiscFile *find_file(Machine *m, Slice written);
DiscFile *require_file(Machine *m, Slice written);
// Empty, and among the outputs.
DiscFile *create_file(Machine *m, Slice written);
void require_closed(Machine *m, const DiscFile *file);
// To be called before a file's contents change.
void begin_writing(Machine *m, DiscFile *file);
void load_contents(Machine *m, DiscFile *file, uint32_t address);
DiscFile *save_file(Machine *m, Slice name, uint32_t start, uint32_t end);

typedef enum { OPEN_READ, OPEN_WRITE, OPEN_UPDATE } OpenMode;

// Gives a handle, or 0 if there is no such file.
uint8_t open_channel(Machine *m, Slice name, OpenMode mode);
// Handle 0 stands for all.
void close_channel(Machine *m, uint8_t handle);
Channel *find_channel(Machine *m, uint8_t handle);
// '#' and a handle.
Channel *take_channel(Machine *m);
uint8_t channel_get(Machine *m, Channel *channel);
void channel_put(Machine *m, Channel *channel, uint8_t byte);
void do_bput(Machine *m);
void do_close(Machine *m);
void do_set_ptr(Machine *m);
void do_print_to_file(Machine *m);
void do_input_from_file(Machine *m);

// A star command.
void run_command(Machine *m, Slice command);

// Machine code: machine_code.c

// Gives A, X, Y and the flags, from low byte to high.
int32_t call_machine_code(Machine *m, uint16_t address);
void do_call(Machine *m);
