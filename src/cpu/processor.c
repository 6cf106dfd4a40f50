#include "cpu/processor.h"

enum { STACK = 0x100 };

static uint8_t load(const Processor *p, unsigned address)
{
    return p->read(p->context, (uint16_t)address);
}

static void store(const Processor *p, unsigned address, unsigned byte)
{
    p->write(p->context, (uint16_t)address, (uint8_t)byte);
}

static uint16_t load_word(const Processor *p, unsigned low, unsigned high)
{
    return (uint16_t)(load(p, low) | load(p, high) << 8);
}

// A pointer whose second byte wraps round within its page.
static uint16_t load_pointer(const Processor *p, unsigned address)
{
    return load_word(p, address, (address & 0xFF00) | (uint8_t)(address + 1));
}

static void push(Processor *p, unsigned byte)
{
    store(p, STACK + p->s--, byte);
}

static uint8_t pull(Processor *p)
{
    return load(p, STACK + ++p->s);
}

static uint16_t pull_word(Processor *p)
{
    uint8_t low = pull(p);
    return (uint16_t)(low | pull(p) << 8);
}

void processor_call(Processor *p, uint16_t address)
{
    push(p, (p->pc - 1U) >> 8);
    push(p, p->pc - 1U);
    p->pc = address;
}

void processor_return(Processor *p)
{
    p->pc = (uint16_t)(pull_word(p) + 1);
}

static void set_flag(Processor *p, uint8_t flag, bool on)
{
    p->flags = (uint8_t)(on ? p->flags | flag : p->flags & ~flag);
}

// Sets N and Z from the low byte, and gives it back.
static uint8_t tested(Processor *p, int value)
{
    set_flag(p, FLAG_ZERO, !(uint8_t)value);
    set_flag(p, FLAG_NEGATIVE, value & 0x80);
    return (uint8_t)value;
}

// Moves past the instruction, and gives the address that it works on.
static uint16_t take_operand(Processor *p, Form form)
{
    uint16_t at = (uint16_t)(p->pc + 1);
    unsigned size = form_size(form);
    unsigned operand = size == 3 ? load_word(p, at, at + 1U) : size == 2 ? load(p, at) : 0;
    p->pc = (uint16_t)(p->pc + size);
    switch (form_mode(form)) {
    case MODE_IMMEDIATE:
        return at;
    case MODE_ZERO_PAGE_X:
        return (uint8_t)(operand + p->x);
    case MODE_ZERO_PAGE_Y:
        return (uint8_t)(operand + p->y);
    case MODE_ZERO_PAGE_INDIRECT:
        return load_pointer(p, operand);
    case MODE_INDIRECT_X:
        return load_pointer(p, (uint8_t)(operand + p->x));
    case MODE_INDIRECT_Y:
        return (uint16_t)(load_pointer(p, operand) + p->y);
    case MODE_RELATIVE:
        return (uint16_t)(p->pc + (int8_t)operand);
    case MODE_ABSOLUTE_X:
        return (uint16_t)(operand + p->x);
    case MODE_ABSOLUTE_Y:
        return (uint16_t)(operand + p->y);
    case MODE_ABSOLUTE_INDIRECT:
        return p->cpu == CPU_6502 ? load_pointer(p, operand) : load_word(p, operand, operand + 1);
    case MODE_ABSOLUTE_INDIRECT_X:
        return load_word(p, operand + p->x, operand + p->x + 1);
    default:
        return (uint16_t)operand;
    }
}

static void add_binary(Processor *p, uint8_t operand)
{
    int sum = p->a + operand + (p->flags & FLAG_CARRY);
    set_flag(p, FLAG_CARRY, sum > UINT8_MAX);
    set_flag(p, FLAG_OVERFLOW, (p->a ^ sum) & (operand ^ sum) & 0x80);
    p->a = tested(p, sum);
}

static void add(Processor *p, uint8_t operand)
{
    uint8_t a = p->a;
    int low = (a & 0x0F) + (operand & 0x0F) + (p->flags & FLAG_CARRY);
    add_binary(p, operand);
    if (!(p->flags & FLAG_DECIMAL))
        return;
    int sum = (a & 0xF0) + (operand & 0xF0) + (low > 9 ? ((low + 6) & 0x0F) + 0x10 : low);
    set_flag(p, FLAG_NEGATIVE, sum & 0x80);
    set_flag(p, FLAG_OVERFLOW, (a ^ sum) & (operand ^ sum) & 0x80);
    set_flag(p, FLAG_CARRY, sum >= 0xA0);
    p->a = (uint8_t)(sum >= 0xA0 ? sum + 0x60 : sum);
    if (p->cpu == CPU_65C02)
        tested(p, p->a);
}

static void subtract(Processor *p, uint8_t operand)
{
    int low = (p->a & 0x0F) - (operand & 0x0F) - !(p->flags & FLAG_CARRY);
    add_binary(p, (uint8_t)~operand);
    if (!(p->flags & FLAG_DECIMAL))
        return;
    int result = p->flags & FLAG_CARRY ? p->a : p->a - 0x60;
    int adjusted = low < 0 ? result - 6 : result;
    p->a =
        p->cpu == CPU_65C02 ? tested(p, adjusted) : (uint8_t)((result & 0xF0) | (adjusted & 0x0F));
}

static void compare(Processor *p, uint8_t value, uint8_t operand)
{
    set_flag(p, FLAG_CARRY, value >= operand);
    tested(p, value - operand);
}

static void test_bits(Processor *p, uint8_t operand, bool immediate)
{
    set_flag(p, FLAG_ZERO, !(p->a & operand));
    if (immediate)
        return;
    set_flag(p, FLAG_NEGATIVE, operand & FLAG_NEGATIVE);
    set_flag(p, FLAG_OVERFLOW, operand & FLAG_OVERFLOW);
}

static uint8_t modified(Processor *p, Mnemonic mnemonic, uint8_t value)
{
    int carry = p->flags & FLAG_CARRY;
    switch (mnemonic) {
    case M_ASL:
    case M_ROL:
        set_flag(p, FLAG_CARRY, value & 0x80);
        return tested(p, value << 1 | (mnemonic == M_ROL ? carry : 0));
    case M_LSR:
    case M_ROR:
        set_flag(p, FLAG_CARRY, value & 1);
        return tested(p, value >> 1 | (mnemonic == M_ROR ? carry << 7 : 0));
    case M_TRB:
    case M_TSB:
        set_flag(p, FLAG_ZERO, !(p->a & value));
        return (uint8_t)(mnemonic == M_TSB ? value | p->a : value & ~p->a);
    default:
        return tested(p, mnemonic == M_INC ? value + 1 : value - 1);
    }
}

static void branch(Processor *p, bool taken, uint16_t target)
{
    if (taken)
        p->pc = target;
}

Execution processor_step(Processor *p)
{
    Form form = p->opcodes->form_of[load(p, p->pc)];
    if (!isa_exists(form, p->cpu))
        return STOPPED_AT_UNDEFINED;
    Mnemonic mnemonic = form_mnemonic(form);
    if (mnemonic == M_BRK)
        return STOPPED_AT_BREAK;
    uint16_t at = take_operand(p, form);
    // clang-format off
    switch (mnemonic) {
    case M_LDA: p->a = tested(p, load(p, at)); break;
    case M_LDX: p->x = tested(p, load(p, at)); break;
    case M_LDY: p->y = tested(p, load(p, at)); break;
    case M_STA: store(p, at, p->a); break;
    case M_STX: store(p, at, p->x); break;
    case M_STY: store(p, at, p->y); break;
    case M_STZ: store(p, at, 0); break;
    case M_TAX: p->x = tested(p, p->a); break;
    case M_TAY: p->y = tested(p, p->a); break;
    case M_TXA: p->a = tested(p, p->x); break;
    case M_TYA: p->a = tested(p, p->y); break;
    case M_TSX: p->x = tested(p, p->s); break;
    case M_TXS: p->s = p->x; break;

    case M_ADC: add(p, load(p, at)); break;
    case M_SBC: subtract(p, load(p, at)); break;
    case M_AND: p->a = tested(p, p->a & load(p, at)); break;
    case M_EOR: p->a = tested(p, p->a ^ load(p, at)); break;
    case M_ORA: p->a = tested(p, p->a | load(p, at)); break;
    case M_BIT: test_bits(p, load(p, at), form_mode(form) == MODE_IMMEDIATE); break;
    case M_CMP: compare(p, p->a, load(p, at)); break;
    case M_CPX: compare(p, p->x, load(p, at)); break;
    case M_CPY: compare(p, p->y, load(p, at)); break;
    case M_DEX: p->x = tested(p, p->x - 1); break;
    case M_DEY: p->y = tested(p, p->y - 1); break;
    case M_INX: p->x = tested(p, p->x + 1); break;
    case M_INY: p->y = tested(p, p->y + 1); break;
    case M_ASL: case M_LSR: case M_ROL: case M_ROR: case M_DEC: case M_INC: case M_TRB: case M_TSB:
        if (form_mode(form) == MODE_ACCUMULATOR)
            p->a = modified(p, mnemonic, p->a);
        else
            store(p, at, modified(p, mnemonic, load(p, at)));
        break;

    case M_BCC: branch(p, !(p->flags & FLAG_CARRY), at); break;
    case M_BCS: branch(p, p->flags & FLAG_CARRY, at); break;
    case M_BNE: branch(p, !(p->flags & FLAG_ZERO), at); break;
    case M_BEQ: branch(p, p->flags & FLAG_ZERO, at); break;
    case M_BPL: branch(p, !(p->flags & FLAG_NEGATIVE), at); break;
    case M_BMI: branch(p, p->flags & FLAG_NEGATIVE, at); break;
    case M_BVC: branch(p, !(p->flags & FLAG_OVERFLOW), at); break;
    case M_BVS: branch(p, p->flags & FLAG_OVERFLOW, at); break;
    case M_BRA: case M_JMP: p->pc = at; break;
    case M_JSR: processor_call(p, at); break;
    case M_RTS: processor_return(p); break;
    case M_RTI: p->flags = pull(p); p->pc = pull_word(p); break;

    case M_PHA: push(p, p->a); break;
    case M_PHX: push(p, p->x); break;
    case M_PHY: push(p, p->y); break;
    case M_PHP: push(p, p->flags | FLAG_PUSHED); break;
    case M_PLA: p->a = tested(p, pull(p)); break;
    case M_PLX: p->x = tested(p, pull(p)); break;
    case M_PLY: p->y = tested(p, pull(p)); break;
    case M_PLP: p->flags = pull(p); break;

    case M_CLC: case M_SEC: set_flag(p, FLAG_CARRY, mnemonic == M_SEC); break;
    case M_CLD: case M_SED: set_flag(p, FLAG_DECIMAL, mnemonic == M_SED); break;
    case M_CLI: case M_SEI: set_flag(p, FLAG_INTERRUPT, mnemonic == M_SEI); break;
    case M_CLV: set_flag(p, FLAG_OVERFLOW, false); break;
    case M_NOP: case M_BRK: case M_CLR: case M_DEA: case M_INA: case M_NONE: break;
    }
    // clang-format on
    return EXECUTED;
}
