#include "program/isa.h"

#include <string.h>
#include <wchar.h>

#define BIT(mode) (1U << MODE_##mode)

enum {
    IMPLIED = BIT(IMPLIED),
    BRANCH = BIT(RELATIVE),
    MEMORY = BIT(ZERO_PAGE) | BIT(ABSOLUTE),
    MEMORY_X = BIT(ZERO_PAGE_X) | BIT(ABSOLUTE_X),
    STORE = MEMORY | MEMORY_X | BIT(ABSOLUTE_Y) | BIT(INDIRECT_X) | BIT(INDIRECT_Y),
    LOAD = STORE | BIT(IMMEDIATE),
    SHIFT = MEMORY | MEMORY_X | BIT(ACCUMULATOR),
    POINTER = BIT(ZERO_PAGE_INDIRECT),
};

// Each mnemonic's modes on the 6502, and those that the 65C02 adds.
// clang-format off
static const uint16_t modes[M_NONE][2] = {
    [M_ADC] = {LOAD, POINTER}, [M_AND] = {LOAD, POINTER}, [M_CMP] = {LOAD, POINTER},
    [M_EOR] = {LOAD, POINTER}, [M_LDA] = {LOAD, POINTER}, [M_ORA] = {LOAD, POINTER},
    [M_SBC] = {LOAD, POINTER}, [M_STA] = {STORE, POINTER},
    [M_ASL] = {SHIFT}, [M_LSR] = {SHIFT}, [M_ROL] = {SHIFT}, [M_ROR] = {SHIFT},
    [M_BCC] = {BRANCH}, [M_BCS] = {BRANCH}, [M_BEQ] = {BRANCH}, [M_BMI] = {BRANCH},
    [M_BNE] = {BRANCH}, [M_BPL] = {BRANCH}, [M_BVC] = {BRANCH}, [M_BVS] = {BRANCH},
    [M_BRA] = {0, BRANCH},
    [M_BIT] = {MEMORY, MEMORY_X | BIT(IMMEDIATE)},
    [M_CPX] = {MEMORY | BIT(IMMEDIATE)}, [M_CPY] = {MEMORY | BIT(IMMEDIATE)},
    [M_DEC] = {MEMORY | MEMORY_X, BIT(ACCUMULATOR)},
    [M_INC] = {MEMORY | MEMORY_X, BIT(ACCUMULATOR)},
    [M_JMP] = {BIT(ABSOLUTE) | BIT(ABSOLUTE_INDIRECT), BIT(ABSOLUTE_INDIRECT_X)},
    [M_JSR] = {BIT(ABSOLUTE)},
    [M_LDX] = {MEMORY | BIT(IMMEDIATE) | BIT(ZERO_PAGE_Y) | BIT(ABSOLUTE_Y)},
    [M_LDY] = {MEMORY | BIT(IMMEDIATE) | MEMORY_X},
    [M_STX] = {MEMORY | BIT(ZERO_PAGE_Y)}, [M_STY] = {MEMORY | BIT(ZERO_PAGE_X)},
    [M_STZ] = {0, MEMORY | MEMORY_X}, [M_CLR] = {0, MEMORY | MEMORY_X},
    [M_TRB] = {0, MEMORY}, [M_TSB] = {0, MEMORY},
    [M_BRK] = {IMPLIED}, [M_CLC] = {IMPLIED}, [M_CLD] = {IMPLIED}, [M_CLI] = {IMPLIED},
    [M_CLV] = {IMPLIED}, [M_DEX] = {IMPLIED}, [M_DEY] = {IMPLIED}, [M_INX] = {IMPLIED},
    [M_INY] = {IMPLIED}, [M_NOP] = {IMPLIED}, [M_PHA] = {IMPLIED}, [M_PHP] = {IMPLIED},
    [M_PLA] = {IMPLIED}, [M_PLP] = {IMPLIED}, [M_RTI] = {IMPLIED}, [M_RTS] = {IMPLIED},
    [M_SEC] = {IMPLIED}, [M_SED] = {IMPLIED}, [M_SEI] = {IMPLIED}, [M_TAX] = {IMPLIED},
    [M_TAY] = {IMPLIED}, [M_TSX] = {IMPLIED}, [M_TXA] = {IMPLIED}, [M_TXS] = {IMPLIED},
    [M_TYA] = {IMPLIED},
    [M_PHX] = {0, IMPLIED}, [M_PHY] = {0, IMPLIED}, [M_PLX] = {0, IMPLIED}, [M_PLY] = {0, IMPLIED},
    [M_DEA] = {0, IMPLIED}, [M_INA] = {0, IMPLIED},
};

static const union {
    char text[M_NONE][sizeof(wchar_t)];
    wchar_t packed[M_NONE];
} names = {{
#define X(name) #name,
    MNEMONICS(X)
#undef X
    "CLR", "DEA", "INA",
}};
// clang-format on

static unsigned modes_of(Mnemonic mnemonic, Cpu cpu)
{
    return modes[mnemonic][CPU_6502] | modes[mnemonic][cpu];
}

Mnemonic isa_find(const char *text, Cpu cpu)
{
    if (!is_letter(text[0]) || !is_letter(text[1]) || !is_letter(text[2]))
        return M_NONE;
    // The names are four bytes each, so the C library can compare many at once.
    const char name[] = {upper_case(text[0]), upper_case(text[1]), upper_case(text[2]), '\0'};
    wchar_t wanted = 0;
    memcpy(&wanted, name, sizeof wanted);
    const wchar_t *found = wmemchr(names.packed, wanted, M_NONE);
    return found && modes_of((Mnemonic)(found - names.packed), cpu)
               ? (Mnemonic)(found - names.packed)
               : M_NONE;
}

const char *isa_name(Mnemonic mnemonic)
{
    return names.text[mnemonic];
}

bool isa_exists(Form form, Cpu cpu)
{
    return form < FORM_COUNT && modes_of(form_mnemonic(form), cpu) >> form_mode(form) & 1;
}

static Form make_form(Mnemonic mnemonic, Mode mode)
{
    if (mnemonic == M_CLR)
        mnemonic = M_STZ;
    if (mnemonic == M_DEA || mnemonic == M_INA)
        return (Form)((mnemonic == M_DEA ? M_DEC : M_INC) << 4 | MODE_ACCUMULATOR);
    return (Form)(mnemonic << 4 | mode);
}

Form isa_choose(Mnemonic mnemonic, Syntax syntax, bool small, Cpu cpu)
{
    // The mode for a small value, then the one for a large value.
    static const uint8_t candidates[][2] = {
        [SYNTAX_NONE] = {MODE_IMPLIED, MODE_NONE},
        [SYNTAX_ACCUMULATOR] = {MODE_ACCUMULATOR, MODE_NONE},
        [SYNTAX_IMMEDIATE] = {MODE_IMMEDIATE, MODE_NONE},
        [SYNTAX_DIRECT] = {MODE_ZERO_PAGE, MODE_ABSOLUTE},
        [SYNTAX_DIRECT_X] = {MODE_ZERO_PAGE_X, MODE_ABSOLUTE_X},
        [SYNTAX_DIRECT_Y] = {MODE_ZERO_PAGE_Y, MODE_ABSOLUTE_Y},
        [SYNTAX_INDIRECT] = {MODE_ZERO_PAGE_INDIRECT, MODE_ABSOLUTE_INDIRECT},
        [SYNTAX_INDIRECT_X] = {MODE_INDIRECT_X, MODE_ABSOLUTE_INDIRECT_X},
        [SYNTAX_INDIRECT_Y] = {MODE_INDIRECT_Y, MODE_NONE},
    };
    unsigned available = modes_of(mnemonic, cpu);
    if (available == BRANCH)
        return syntax == SYNTAX_DIRECT ? make_form(mnemonic, MODE_RELATIVE) : FORM_NONE;
    Mode mode = candidates[syntax][!small];
    if (!(available >> mode & 1))
        mode = candidates[syntax][small];
    return available >> mode & 1 ? make_form(mnemonic, mode) : FORM_NONE;
}

static const char *const punctuation[MODE_NONE][2] = {
    [MODE_IMPLIED] = {"", ""},
    [MODE_ACCUMULATOR] = {"A", ""},
    [MODE_IMMEDIATE] = {"#", ""},
    [MODE_ZERO_PAGE] = {"", ""},
    [MODE_ZERO_PAGE_X] = {"", ",X"},
    [MODE_ZERO_PAGE_Y] = {"", ",Y"},
    [MODE_ZERO_PAGE_INDIRECT] = {"(", ")"},
    [MODE_INDIRECT_X] = {"(", ",X)"},
    [MODE_INDIRECT_Y] = {"(", "),Y"},
    [MODE_RELATIVE] = {"", ""},
    [MODE_ABSOLUTE] = {"", ""},
    [MODE_ABSOLUTE_X] = {"", ",X"},
    [MODE_ABSOLUTE_Y] = {"", ",Y"},
    [MODE_ABSOLUTE_INDIRECT] = {"(", ")"},
    [MODE_ABSOLUTE_INDIRECT_X] = {"(", ",X)"},
};

const char *mode_prefix(Mode mode)
{
    return punctuation[mode][0];
}

const char *mode_suffix(Mode mode)
{
    return punctuation[mode][1];
}

void isa_write_operand(Buffer *out, Mode mode, unsigned value)
{
    if (mode == MODE_IMPLIED)
        return;
    buffer_byte(out, ' ');
    buffer_text(out, mode_prefix(mode));
    if (mode == MODE_ACCUMULATOR)
        return;
    buffer_byte(out, '&');
    buffer_hex(out, value, mode >= MODE_RELATIVE ? 4 : 2);
    buffer_text(out, mode_suffix(mode));
}
