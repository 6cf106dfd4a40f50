// What a front end makes of its source: saved ranges for the back end, and symbols and placed
// statements for listings, reports and exports.
#pragma once

#include "program/isa.h"
#include "program/source.h"

enum { MEMORY_SIZE = 0x10000 };

// One byte of memory: a value, or an opcode that ca65 has yet to encode.
typedef uint16_t Cell;

enum {
    CELL_OPCODE = 0x8000,   // the low bits are a Form, not a value
    CELL_LABELLED = 0x4000, // a label points here, so the back end asserts the address
};

static inline Form cell_form(Cell cell)
{
    return cell & 0x3FF;
}

// For cells that hold no opcode.
static inline void cells_to_bytes(const Cell *cells, size_t count, char *bytes)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)cells[i];
}

// An operand in terms of labels, so that an exported program can move.
typedef enum {
    TERM_NUMBER,
    TERM_SYMBOL,
    TERM_HERE, // the address at which `statement` starts
    TERM_LOW,
    TERM_HIGH,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_MODULO,
    TERM_AND,
    TERM_OR,
    TERM_EOR,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
} TermKind;

typedef struct Term {
    TermKind kind;
    int32_t value;
    uint32_t statement;
    uint32_t size; // how many operations
    const struct Symbol *symbol;
    const struct Term *left, *right;
} Term;

typedef struct Symbol {
    const char *name;
    const char *path; // with its scopes, as ".outer.inner"; labels of detailed programs only
    double value;
    Position position;
    uint32_t region; // for a label, the index of the region that it lies in
    bool is_label;
    bool is_global;
    const Term *definition; // for an assigned symbol in a symbolic program; may be null
} Symbol;

typedef enum {
    PLACED_INSTRUCTION,
    PLACED_NUMBER, // one item of data: `size` bytes of `value`
    PLACED_STRING, // `text` is the bytes
    PLACED_BINARY, // `text` is the bytes, `name` the file
    PLACED_SKIP,
    PLACED_PADDING, // zeros up to the address or alignment in `value`
    PLACED_ALIGNMENT,
    PLACED_LABEL,
    PLACED_ASSIGNMENT,
    PLACED_ORIGIN,
    PLACED_MACRO, // `name` is the macro
    PLACED_MACRO_END,
    PLACED_PRINT, // `text` is the line, `value` its length
    PLACED_SAVE,  // `name` is the file
} PlacedKind;

// A statement that ran, in the order of running.
typedef struct {
    Position position;
    uint32_t address;
    uint32_t size;
    int32_t value;    // an instruction's operand (a branch's target), or the number
    uint8_t kind;     // PlacedKind
    uint8_t mnemonic; // as it was spelt
    Form form;
    bool listed;
    bool elastic; // counts as padding
    union {
        const char *name;
        const Symbol *symbol; // labels and assignments
        const Term *term;     // instructions and numbers of a symbolic program; may be null
    };
    const char *text;
} Placed;

// A stretch that was assembled from one origin.
typedef struct {
    Position position;
    uint32_t start;
    uint32_t end;
    uint32_t clears; // how many CLEARs came before it: regions that differ in this share no memory
} Region;

// Bytes moved from where they were assembled to where they are saved.
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t destination;
    uint32_t regions; // how many regions had begun
} Move;

typedef struct {
    const char *name;
    Position position;
    uint32_t start;
    uint32_t size;
    uint32_t guard;   // the first at or after its end, or MEMORY_SIZE
    uint32_t padding; // bytes that give way when the code before them grows
    uint32_t load;
    uint32_t exec;
    uint32_t regions; // how many regions had begun
    const Cell *cells;
    // Detailed programs only. For each byte, 1 + the index of the statement that made it, or 0.
    const uint32_t *owners;
} SavedRange;

// A loop from the current address up to one that had already been passed. It ran once anyway.
typedef struct {
    Position start;
    Position end; // just after its NEXT
    uint32_t regions;
} SpentLoop;

// A file that goes onto the disc as it is.
typedef struct {
    const char *name;
    Position position;
    uint32_t load;
    uint32_t exec;
    size_t saves_before; // its place among the saved ranges
    Slice contents;
} PutFile;

// A PRINT of a caption and one number, which is how sources hand addresses to their scripts.
typedef struct {
    Slice caption;
    double value;
    Position position;
} PrintedValue;

// How much a front end records. Each level adds to the one before, and costs more.
typedef enum {
    DETAIL_BYTES,      // no statements but those that print or are listed
    DETAIL_STATEMENTS, // every statement, the owner of each saved byte, and label paths
    DETAIL_SYMBOLIC,   // operands as Terms
} Detail;

typedef struct {
    Sources sources;
    VEC(SavedRange) saves;
    VEC(PutFile) puts;
    VEC(Symbol *) symbols; // in order of definition
    VEC(Placed) statements;
    VEC(Region) regions;
    VEC(Move) moves;
    VEC(SpentLoop) spent_loops;
    VEC(PrintedValue) printed;
    bool has_bytes;   // something was assembled, saved or not
    bool is_volatile; // it depends on the clock
} Program;

// These need a detailed program, and give null if there is no such statement.
const Placed *program_owner(const Program *program, const SavedRange *range, size_t offset);
// The macro call, outside all others, that led to the statement; or the statement itself.
const Placed *program_outermost(const Program *program, const Placed *statement);
// The last label that ran before the statement and lies at or below it, outside any macro.
const Symbol *program_label_before(const Program *program, const Placed *statement);

static inline Location program_locate(const Program *program, Position position)
{
    return sources_locate(&program->sources, position);
}
