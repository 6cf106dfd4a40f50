// The inline assembler. It has no passes: a statement is assembled each time that it is reached.
#include "interpreter/machine.h"

#include "basic/detokenise.h"

#include <string.h>

enum { LISTED_BYTES = 4, LISTED_TEXT_COLUMN = 25 };

// What one statement assembles to.
typedef struct {
    Placed placed;
    uint8_t bytes[LONGEST_STRING];
} Assembled;

const Opcodes *machine_opcodes(Machine *m)
{
    if (!m->opcodes)
        m->opcodes = encoder_opcodes(m->options->encoder, m->diagnostics);
    if (!m->opcodes)
        longjmp(m->jump, JUMP_END);
    return m->opcodes;
}

static uint16_t program_counter(const Machine *m)
{
    return (uint16_t)memory_get(m, resident_address('P'), 2);
}

static bool is_offset(const Machine *m)
{
    return m->is_basic_4 ? m->opt & OPT_OFFSET : m->opt >= OPT_OFFSET;
}

static uint16_t store_address(const Machine *m)
{
    return (uint16_t)memory_get(m, resident_address(is_offset(m) ? 'O' : 'P'), 2);
}

static void define_label(Machine *m)
{
    next(m);
    const uint8_t *start = m->cursor;
    Place place = take_target(m);
    if (holds_text(place))
        raise_error(m, ERROR_SYNTAX, "a label cannot be a string");
    Value address;
    set_integer(&address, program_counter(m));
    assign(m, place, &address);
    m->labelled = true;
    if (!m->detailed)
        return;
    Buffer name = buffer_new(m->arena);
    basic_list_text((Slice){(const char *)start, (size_t)(m->cursor - start)}, &name, NULL);
    Placed placed = {.address = program_counter(m), .kind = PLACED_LABEL, .name = name.data};
    add_record(m, (Record){placed, store_address(m)});
}

static bool take_word(Machine *m, const char *word)
{
    size_t size = 0;
    while (word[size] && upper_case((char)m->cursor[size]) == word[size])
        size++;
    m->cursor += word[size] ? 0 : size;
    return !word[size];
}

static bool take_register(Machine *m, const char *name)
{
    next(m);
    return take_word(m, name);
}

// AND and EOR are keywords, and so is the start of ORA.
static Mnemonic take_mnemonic(Machine *m)
{
    if (take(m, TOKEN_AND))
        return M_AND;
    if (take(m, TOKEN_EOR))
        return M_EOR;
    if (m->cursor[0] == TOKEN_OR && upper_case((char)m->cursor[1]) == 'A') {
        m->cursor += 2;
        return M_ORA;
    }
    Mnemonic mnemonic = isa_find((const char *)m->cursor, CPU_65C02);
    m->cursor += mnemonic == M_NONE ? 0 : 3;
    return mnemonic;
}

static bool allows(Mnemonic mnemonic, Syntax syntax)
{
    return isa_choose(mnemonic, syntax, true, CPU_65C02) != FORM_NONE;
}

// BASIC II takes any operand of a shift that starts with A for the accumulator, and no operand of
// INC or DEC.
static bool take_accumulator(Machine *m, Mnemonic mnemonic)
{
    if (upper_case((char)next(m)) != 'A' || !allows(mnemonic, SYNTAX_ACCUMULATOR))
        return false;
    const uint8_t *start = m->cursor;
    Slice name = take_name(m);
    bool is_alone = name.size == 1;
    bool is_accumulator = is_alone;
    if (!m->is_basic_4 && mnemonic != M_INC && mnemonic != M_DEC && *start == 'A')
        is_accumulator = true;
    else if (!m->is_basic_4 && is_alone)
        is_accumulator = m->opt & OPT_ERRORS && !find_variable(m, name);
    if (!m->is_basic_4 && is_accumulator && *start == 'a')
        require_basic_4(m, ERROR_NO_VARIABLE, "'a' for the accumulator");
    m->cursor = start + is_accumulator;
    return is_accumulator;
}

// After "(" and the address.
static Syntax take_indirect_syntax(Machine *m, Mnemonic mnemonic)
{
    if (take(m, ',')) {
        if (!take_register(m, "X") || !take(m, ')'))
            raise_expecting(m, ERROR_INDEX, "\"X)\"");
        return SYNTAX_INDIRECT_X;
    }
    if (!take(m, ')'))
        raise_expecting(m, ERROR_INDEX, "a closing bracket");
    if (mnemonic == M_JMP || !take(m, ','))
        return SYNTAX_INDIRECT;
    if (!take_register(m, "Y"))
        raise_expecting(m, ERROR_INDEX, "Y");
    return SYNTAX_INDIRECT_Y;
}

static Syntax take_operand(Machine *m, Mnemonic mnemonic, int32_t *value)
{
    if (allows(mnemonic, SYNTAX_NONE))
        return SYNTAX_NONE;
    if (take_accumulator(m, mnemonic))
        return SYNTAX_ACCUMULATOR;
    bool immediate = take(m, '#');
    // Where an instruction has no indirect mode, a bracket is part of the expression.
    bool indirect = !immediate && next(m) == '(' && allows(mnemonic, SYNTAX_INDIRECT);
    m->cursor += indirect;
    *value = evaluate_integer(m);
    if (immediate)
        return SYNTAX_IMMEDIATE;
    if (indirect)
        return take_indirect_syntax(m, mnemonic);
    if (!take(m, ','))
        return SYNTAX_DIRECT;
    if (take_register(m, "X"))
        return SYNTAX_DIRECT_X;
    if (!take_register(m, "Y"))
        raise_expecting(m, ERROR_INDEX, "X or Y");
    return SYNTAX_DIRECT_Y;
}

static uint16_t branch_offset(Machine *m, uint16_t target)
{
    int offset = (int16_t)(target - program_counter(m) - 2);
    if (offset >= INT8_MIN && offset <= INT8_MAX)
        return (uint16_t)offset;
    int excess = offset > 0 ? offset - INT8_MAX : INT8_MIN - offset;
    if (m->opt & OPT_ERRORS)
        raise_error(m, ERROR_OUT_OF_RANGE, "the branch goes %d byte%s too far", excess,
                    plural((size_t)excess));
    if (m->opt & OPT_OFFSET)
        require_basic_4(m, ERROR_OUT_OF_RANGE, "a branch that is out of range under OPT 4");
    return 0;
}

static void set_bytes(Assembled *out, uint32_t bytes, uint32_t size)
{
    out->placed.size = size;
    for (uint32_t i = 0; i < size; i++, bytes >>= 8)
        out->bytes[i] = (uint8_t)bytes;
}

static void assemble_instruction(Machine *m, Mnemonic mnemonic, Assembled *out)
{
    int32_t value = 0;
    Syntax syntax = take_operand(m, mnemonic, &value);
    uint16_t operand = (uint16_t)value;
    Form form = isa_choose(mnemonic, syntax, operand <= UINT8_MAX, CPU_65C02);
    if (form == FORM_NONE)
        raise_error(m, syntax == SYNTAX_IMMEDIATE ? ERROR_NO_VARIABLE : ERROR_INDEX,
                    "%s has no such addressing mode", isa_name(mnemonic));
    if (!isa_exists(form, CPU_6502))
        require_basic_4(m, ERROR_SYNTAX, "a 65C02 instruction");
    out->placed = (Placed){
        .value = operand, .kind = PLACED_INSTRUCTION, .mnemonic = (uint8_t)mnemonic, .form = form};
    if (form_mode(form) == MODE_RELATIVE)
        operand = branch_offset(m, operand);
    else if (form_size(form) == 2 && operand > UINT8_MAX)
        raise_error(m, ERROR_BYTE, "the operand must be from 0 to 255, and is %d", value);
    set_bytes(out, (uint32_t)operand << 8 | machine_opcodes(m)->of_form[form], form_size(form));
}

// After "EQU".
static void assemble_data(Machine *m, Assembled *out)
{
    if (take_word(m, "S")) {
        // A macro that is called here ends with "]", which would lose the options.
        uint8_t opt = m->opt;
        Value value;
        evaluate_any(m, &value);
        m->opt = opt;
        Slice text = as_text(m, &value);
        out->placed = (Placed){.size = value.length, .kind = PLACED_STRING};
        memcpy(out->bytes, text.data, text.size);
        if (m->detailed)
            out->placed.text = slice_string(m->arena, text);
        return;
    }
    uint32_t size = take_word(m, "B") ? 1 : take_word(m, "W") ? 2 : take_word(m, "D") ? 4 : 0;
    if (!size)
        raise_error(m, ERROR_SYNTAX, "expected EQUB, EQUW, EQUD or EQUS");
    out->placed = (Placed){.value = evaluate_integer(m), .kind = PLACED_NUMBER};
    set_bytes(out, (uint32_t)out->placed.value, size);
}

static void advance(Machine *m, char counter, uint32_t size)
{
    uint16_t address = resident_address(counter);
    memory_set(m, address, memory_get(m, address, 2) + size, 2);
}

static void store(Machine *m, const Assembled *out)
{
    Memory *memory = m->memory;
    const Placed *placed = &out->placed;
    uint16_t start = store_address(m);
    if (start < m->top && start + placed->size > m->page)
        raise_error(m, ERROR_FATAL,
                    "code at &%04X would overwrite the program, which is at &%04X to &%04X", start,
                    m->page, m->top);
    uint32_t owner = m->detailed ? add_record(m, (Record){*placed, start}) : 0;
    for (uint32_t i = 0; i < placed->size; i++) {
        memory_set(m, start + i, out->bytes[i], 1);
        if (owner)
            memory->owners[(uint16_t)(start + i)] = owner;
    }
    if (placed->kind == PLACED_INSTRUCTION)
        memory->marks[start] = CELL_OPCODE | placed->form | (m->labelled ? CELL_LABELLED : 0);
    memory->distances[start] = (uint16_t)(placed->address - start);
    m->labelled = false;
    if (is_offset(m))
        advance(m, 'O', placed->size);
    advance(m, 'P', placed->size);
    spend(m, 2 + placed->size / 4);
}

// The BASIC line number, the address, the bytes and the source.
static void list_statement(Machine *m, const Assembled *assembled)
{
    if (!(m->opt & OPT_LIST) && !(m->options->list_all && m->opt & OPT_ERRORS))
        return;
    m->result->has_listing = true;
    if (m->options->list_none)
        return;
    Buffer *out = &m->result->printed;
    if (out->size && out->data[out->size - 1] != '\n')
        buffer_byte(out, '\n');
    size_t line_start = out->size;
    const Placed *placed = &assembled->placed;
    Location at = program_locate(&m->result->program, position_of(m, m->statement));
    buffer_format(out, "%5u %04X ", at.line, placed->address);
    for (uint32_t i = 0; i < MIN(placed->size, (uint32_t)LISTED_BYTES); i++) {
        buffer_byte(out, ' ');
        buffer_hex(out, assembled->bytes[i], 2);
    }
    buffer_format(out, "%-*s", (int)(line_start + LISTED_TEXT_COLUMN - out->size),
                  placed->size > LISTED_BYTES ? "+" : "");
    basic_list_text((Slice){(const char *)m->statement, (size_t)(m->cursor - m->statement)}, out,
                    NULL);
    for (char *c = out->data + line_start; c < out->data + out->size; c++)
        *c = (char)(*c < ' ' || *c > '~' ? ' ' : *c);
    buffer_byte(out, '\n');
    check_printed_size(m);
}

static void assemble_statement(Machine *m)
{
    Assembled out;
    out.placed = (Placed){0};
    while (take(m, '.'))
        define_label(m);
    uint8_t first = next(m);
    bool is_empty = first == ':' || first == '\r' || first == '\\';
    Mnemonic mnemonic = is_empty ? M_NONE : take_mnemonic(m);
    if (mnemonic != M_NONE)
        assemble_instruction(m, mnemonic, &out);
    else if (take_word(m, "EQU"))
        assemble_data(m, &out);
    else if (take_word(m, "OPT"))
        m->opt = (uint8_t)evaluate_integer(m);
    else if (!is_empty)
        raise_error(m, ERROR_SYNTAX,
                    "expected an instruction, a label, EQUB, EQUW, EQUD, EQUS or OPT");

    // Whatever follows a whole statement is a comment, which a colon ends even inside quotes.
    const uint8_t *comment = m->cursor;
    while (*m->cursor != ':' && *m->cursor != '\r')
        m->cursor++;
    m->steps += (size_t)(m->cursor - comment) / 16;
    out.placed.address = program_counter(m);
    if (m->cursor != m->statement)
        list_statement(m, &out);
    if (out.placed.size)
        store(m, &out);
}

void do_assembler(Machine *m)
{
    m->opt = OPT_LIST | OPT_ERRORS;
    while (!take(m, ']')) {
        m->statement = m->cursor;
        spend(m, 1);
        assemble_statement(m);
        if (!take(m, ':'))
            enter_line(m);
    }
    m->opt = OPT_OUTSIDE;
}
