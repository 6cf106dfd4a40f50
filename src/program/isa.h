// The instruction set, without its opcodes: which addressing modes exist, and how long they are.
#pragma once

#include "base/buffer.h"

typedef enum { CPU_6502, CPU_65C02 } Cpu;

// clang-format off
#define MNEMONICS(X) \
    X(ADC) X(AND) X(ASL) X(BCC) X(BCS) X(BEQ) X(BIT) X(BMI) X(BNE) X(BPL) X(BRA) X(BRK) X(BVC) \
    X(BVS) X(CLC) X(CLD) X(CLI) X(CLV) X(CMP) X(CPX) X(CPY) X(DEC) X(DEX) X(DEY) X(EOR) X(INC) \
    X(INX) X(INY) X(JMP) X(JSR) X(LDA) X(LDX) X(LDY) X(LSR) X(NOP) X(ORA) X(PHA) X(PHP) X(PHX) \
    X(PHY) X(PLA) X(PLP) X(PLX) X(PLY) X(ROL) X(ROR) X(RTI) X(RTS) X(SBC) X(SEC) X(SED) X(SEI) \
    X(STA) X(STX) X(STY) X(STZ) X(TAX) X(TAY) X(TRB) X(TSB) X(TSX) X(TXA) X(TXS) X(TYA)

typedef enum {
#define X(name) M_##name,
    MNEMONICS(X)
#undef X
    // Other spellings of STZ, DEC A and INC A. No Form holds one.
    M_CLR, M_DEA, M_INA,
    M_NONE,
} Mnemonic;
// clang-format on

typedef enum {
    MODE_IMPLIED,
    MODE_ACCUMULATOR,
    MODE_IMMEDIATE,
    MODE_ZERO_PAGE,
    MODE_ZERO_PAGE_X,
    MODE_ZERO_PAGE_Y,
    MODE_ZERO_PAGE_INDIRECT,
    MODE_INDIRECT_X,
    MODE_INDIRECT_Y,
    MODE_RELATIVE,
    MODE_ABSOLUTE,
    MODE_ABSOLUTE_X,
    MODE_ABSOLUTE_Y,
    MODE_ABSOLUTE_INDIRECT,
    MODE_ABSOLUTE_INDIRECT_X,
    MODE_NONE,
} Mode;

// How an operand is written, before its value decides between zero page and absolute.
typedef enum {
    SYNTAX_NONE,
    SYNTAX_ACCUMULATOR, // A
    SYNTAX_IMMEDIATE,   // #n
    SYNTAX_DIRECT,      // n
    SYNTAX_DIRECT_X,    // n,X
    SYNTAX_DIRECT_Y,    // n,Y
    SYNTAX_INDIRECT,    // (n)
    SYNTAX_INDIRECT_X,  // (n,X)
    SYNTAX_INDIRECT_Y,  // (n),Y
} Syntax;

// A mnemonic and a mode: what an opcode byte stands for.
typedef uint16_t Form;

enum { FORM_COUNT = M_CLR << 4, FORM_NONE = FORM_COUNT | MODE_NONE };

static inline Mnemonic form_mnemonic(Form form)
{
    return (Mnemonic)(form >> 4);
}

static inline Mode form_mode(Form form)
{
    return (Mode)(form & 15);
}

// The instruction's length in bytes.
static inline unsigned form_size(Form form)
{
    return 1U + (form_mode(form) >= MODE_IMMEDIATE) + (form_mode(form) >= MODE_ABSOLUTE);
}

// The mnemonic that the text starts with, in either case, or M_NONE. The text must be terminated.
Mnemonic isa_find(const char *text, Cpu cpu);
const char *isa_name(Mnemonic mnemonic);
bool isa_exists(Form form, Cpu cpu);
// The form for an operand so written, preferring zero page if `small`. FORM_NONE if there is none.
Form isa_choose(Mnemonic mnemonic, Syntax syntax, bool small, Cpu cpu);

// What is written before and after an operand's value.
const char *mode_prefix(Mode mode);
const char *mode_suffix(Mode mode);
// Writes the operand as BBC assemblers do, after a space: " (&70),Y". A branch takes its target.
void isa_write_operand(Buffer *out, Mode mode, unsigned value);

// The opcodes, which only ca65 can supply: see encoder_opcodes.
typedef struct {
    uint8_t of_form[FORM_COUNT];
    Form form_of[256]; // FORM_NONE for bytes that are no 65C02 instruction
} Opcodes;
