// Source text, parsed. A file is split into statements when it is read. Each statement is parsed
// once, when it first runs, because its meaning depends on the CPU and the macros defined by then,
// and because text that an IF skips need not be valid.
#pragma once

#include "base/table.h"
#include "program/program.h"

enum { DEEPEST_NESTING = 256 };

// An interned name, with what it means at this point of the run.
typedef struct {
    const char *text;
    struct Binding *binding; // the innermost
    const struct Statement *macro;
    bool reported; // as undefined
} Name;

typedef enum {
    // Operands
    OP_NUMBER,
    OP_STRING,
    OP_NAME,
    OP_HERE,
    OP_FILE_LINE,
    OP_CALL_STACK,
    // Binary operators
    OP_POWER,
    OP_DIVIDE,
    OP_MULTIPLY,
    OP_ADD,
    OP_SUBTRACT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    // Binary operators on integers
    OP_DIV,
    OP_MOD,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_EOR,
    // Functions and prefix operators
    OP_CALL,
} OpKind;

// An expression is a run of Ops in postfix order, and a statement's arguments follow one another.
typedef struct {
    uint8_t kind; // OpKind
    bool last;    // of its expression
    Position position;
    union {
        double number;
        const Slice *string;
        Name *name;
        const struct Function *function;
    };
} Op;

typedef enum {
    S_UNPARSED,
    S_INVALID,
    S_LABEL,
    S_GLOBAL_LABEL,
    S_OUTER_LABEL,
    S_ASSIGN,
    S_DEFAULT,
    S_INSTRUCTION,
    S_CALL,
    S_OPEN,
    S_CLOSE,
    S_ALIGN,
    S_ASM,
    S_ASSERT,
    S_CLEAR,
    S_COPYBLOCK,
    S_CPU,
    S_ELIF,
    S_ELSE,
    S_ENDIF,
    S_ENDMACRO,
    S_EQUB,
    S_EQUD,
    S_EQUS,
    S_EQUW,
    S_ERROR,
    S_FOR,
    S_GUARD,
    S_IF,
    S_INCBIN,
    S_INCLUDE,
    S_MACRO,
    S_MAPCHAR,
    S_NEXT,
    S_ORG,
    S_PRINT,
    S_PUTBASIC,
    S_PUTFILE,
    S_PUTTEXT,
    S_RANDOMIZE,
    S_SAVE,
    S_SKIPTO,
    S_SKIP,
    S_SOURCELINE,
    STATEMENT_KINDS,
} StatementKind;

typedef struct Statement {
    struct Statement *next;
    const Op *arguments; // for MACRO, its name and then its parameters
    union {
        Name *name;             // what is defined or called
        struct Statement *jump; // the matching ELIF, ELSE, ENDIF or ENDMACRO, once found
    };
    Position position;
    uint32_t count;       // of arguments
    uint8_t kind;         // StatementKind
    uint8_t cpu;          // that it was parsed for
    uint8_t mnemonic;     // Mnemonic
    uint8_t syntax;       // Syntax
    uint8_t guessed_size; // of an instruction whose operand the first pass did not know
    bool starts_line : 1;
    bool reported : 1; // so a loop or macro repeats no error
    bool warned : 1;
    bool has_effects : 1; // its expressions may call RND
} Statement;

typedef struct {
    Arena *arena;
    Table names;
    Cpu cpu;
    bool spaced_mnemonics;
    // The text in hand
    const char *start;
    const char *cursor;
    Position base;   // the position of `start`
    bool from_value; // the text is a string's value, so everything in it is at `base`
    unsigned depth;
    VEC(Op) ops;
    // What was found
    bool has_effects;
    const char *error;
    Position error_position;
    const char *warning;
} Parser;

// scan.c

// Takes one from `*room` for each statement, and fails if it runs out.
bool scan_statements(Arena *arena, const SourceFile *file, size_t *room, Statement **first);
// The length of the name that starts the text, or 0.
size_t scan_name(const char *text);
bool scan_at_statement_end(const char *text);

static inline const char *scan_spaces(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\f')
        text++;
    return text;
}

// Whether the text starts with `word`, which is in upper case, in either case.
static inline bool scan_word(const char *text, const char *word)
{
    while (*word && upper_case(*text) == *word) {
        text++;
        word++;
    }
    return !*word;
}

// parse_expression.c

void parser_start(Parser *parser, const char *text, Position base, bool from_value);
Name *parser_intern(Parser *parser, Slice text);
PRINTF_LIKE(2) bool parser_fail(Parser *parser, const char *format, ...);
// Fails with "expected WHAT", and says what was found instead.
bool parser_expected(Parser *parser, const char *what);
// Skips spaces, then takes the character, in either case, if it is next.
bool parser_accept(Parser *parser, char wanted);
Op *parser_add(Parser *parser, OpKind kind, const char *at);
// The Ops parsed since parser_start, in lasting memory.
const Op *parser_finish(Parser *parser);
bool parse_number(Parser *parser, double *number);
bool parse_expression(Parser *parser);

// parse_statement.c

// Looks at the first word only.
StatementKind classify_statement(Parser *parser, const char *text);
// On failure, the statement's kind is still what its first word says.
bool parse_statement(Parser *parser, Statement *statement);
bool parse_instruction(Parser *parser, Statement *statement);
const char *statement_name(StatementKind kind);
