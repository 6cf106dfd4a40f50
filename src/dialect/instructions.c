// Chooses each instruction's addressing mode and checks its operand.
#include "dialect/assembler.h"

enum { PAGE = 0x100 };

static bool check_branch(Assembler *a, Position at, int32_t target)
{
    int64_t offset = (int64_t)target - a->address - 2;
    if (!a->final_pass || a->doubtful || (offset >= INT8_MIN && offset <= INT8_MAX))
        return true;
    long long excess = offset > 0 ? offset - INT8_MAX : INT8_MIN - offset;
    return fail(a, at, "the branch is out of range by %lld byte%s: it goes %lld %s, and can go %d",
                excess, plural((size_t)excess), (long long)(offset > 0 ? offset : -offset),
                offset > 0 ? "forward" : "back", offset > 0 ? INT8_MAX : -INT8_MIN);
}

static bool check_operand(Assembler *a, Position at, Form form, int32_t value)
{
    Mode mode = form_mode(form);
    if (mode == MODE_RELATIVE)
        return check_branch(a, at, value);
    if (mode == MODE_IMMEDIATE)
        return (value >= INT8_MIN && value <= UINT8_MAX) ||
               fail(a, at, "an immediate value must fit in a byte, and this is %d", value);
    if (value < 0)
        return fail(a, at, "an address cannot be negative, and this is %d", value);
    if (value >= MEMORY_SIZE)
        return fail(a, at, "an address can be at most &FFFF, and this is &%X", (unsigned)value);
    if (form_size(form) == 2 && value >= PAGE)
        return fail(a, at, "this addressing mode needs a zero-page address, and this is &%04X",
                    (unsigned)value);
    if (mode == MODE_ABSOLUTE_INDIRECT && a->parser.cpu == CPU_6502 && value % PAGE == PAGE - 1)
        return fail(a, at, "the 6502 would take this pointer's high byte from &%04X, not &%04X",
                    (unsigned)value - (PAGE - 1), (unsigned)value + 1);
    return true;
}

static void check_against_first_pass(Assembler *a, Position at, Form form)
{
    Form *first = &a->memory->first_forms[a->address];
    if (!a->final_pass) {
        *first = form + 1;
        return;
    }
    if (!*first || *first == form + 1 || a->doubtful || a->errors)
        return;
    // Cleared memory holds several programs in turn, so only a label that moves can tell.
    if (was_cleared(a, a->address))
        return;
    unsigned before = form_size(*first - 1);
    if (before == form_size(form))
        fail(a, at, "the second pass has a different instruction at &%04X", a->address);
    else
        fail(a, at,
             "this instruction took %u bytes in the first pass and takes %u in the second; "
             "define its operand before it is used",
             before, form_size(form));
    a->doubtful = true;
}

void run_instruction(Assembler *a, const Statement *instruction)
{
    const Op *cursor = instruction->arguments;
    Position at = cursor ? cursor->position : instruction->position;
    Syntax syntax = instruction->syntax;
    Value value = {0};
    int32_t operand = 0;
    bool known =
        cursor && evaluate(a, &cursor, &value) == VALUE_KNOWN && to_integer(a, at, value, &operand);
    // An address that is not known yet counts as the current one.
    if (!known && syntax >= SYNTAX_DIRECT && syntax <= SYNTAX_DIRECT_Y)
        operand = (int32_t)a->address;

    Form form = isa_choose(instruction->mnemonic, syntax, operand < PAGE, a->parser.cpu);
    unsigned size = form_size(form);
    if (known)
        check_operand(a, at, form, operand);
    if (a->address < MEMORY_SIZE)
        check_against_first_pass(a, at, form);
    if (!a->final_pass)
        a->statement->guessed_size = known ? 0 : (uint8_t)size;
    else if (a->statement->guessed_size && a->statement->guessed_size != size)
        a->resized = at;

    uint32_t bytes = (uint32_t)operand - (form_mode(form) == MODE_RELATIVE ? a->address + 2 : 0);
    Placed *placed = place(a, PLACED_INSTRUCTION, size);
    if (placed) {
        placed->form = form;
        placed->mnemonic = instruction->mnemonic;
        placed->value = operand;
        placed->term = value.term;
    }
    Cell *cells = claim(a, size);
    if (!cells)
        return;
    cells[0] |= CELL_OPCODE | form;
    for (unsigned i = 1; i < size; i++, bytes >>= 8)
        cells[i] = bytes & 0xFF;
}

void run_asm(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Position at = cursor->position;
    Slice text;
    if (!require_string(a, &cursor, &text))
        return;
    Parser *parser = &a->parser;
    Statement instruction = {.position = at};
    parser_start(parser, text.data, at, true);
    bool parsed = parse_instruction(parser, &instruction);
    if (parsed && *scan_spaces(parser->cursor) == ':')
        parsed = parser_fail(parser, "ASM takes one instruction");
    spend(a, 8 + text.size);
    if (!parsed) {
        fail(a, at, "in ASM \"%.*s\": %s", SLICE_ARGS(slice_part(text, 0, 80)), parser->error);
        return;
    }
    instruction.arguments = parser_finish(parser);
    run_instruction(a, &instruction);
}

void run_cpu(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t cpu = 0;
    if (require_in_range(a, &cursor, "the CPU's number", CPU_65C02, &cpu))
        a->parser.cpu = (Cpu)cpu;
}
