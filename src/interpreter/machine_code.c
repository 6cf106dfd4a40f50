// CALL and USR, and the operating-system calls that machine code can make.
#include "interpreter/machine.h"

#include "cpu/processor.h"

#include <string.h>

enum {
    OSFIND = 0xFFCE,
    OSBPUT = 0xFFD4,
    OSBGET = 0xFFD7,
    OSFILE = 0xFFDD,
    OSRDCH = 0xFFE0,
    OSASCI = 0xFFE3,
    OSNEWL = 0xFFE7,
    OSWRCH = 0xFFEE,
    OSWORD = 0xFFF1,
    OSBYTE = 0xFFF4,
    OSCLI = 0xFFF7,
    BACK_IN_BASIC = 0xFFFF,
};

enum { PARAMETER_BLOCK = 0x600, KEY_TABLE_IN_OS_1_20 = 0xF02B };

// Code may borrow BASIC's zero page, and so read it only to put it back.
static uint8_t read_byte(void *machine, uint16_t address)
{
    return (uint8_t)(address <= UINT8_MAX ? memory_get(machine, address, 1)
                                          : peek(machine, address, 1));
}

static void write_byte(void *machine, uint16_t address, uint8_t byte)
{
    (address < RESIDENT_INTEGERS ? memory_set : poke)(machine, address, byte, 1);
}

static uint16_t address_in_xy(const Processor *p)
{
    return (uint16_t)(p->y << 8 | p->x);
}

static void answer_in_xy(Processor *p, uint32_t value)
{
    p->x = (uint8_t)value;
    p->y = (uint8_t)(value >> 8);
}

static void osbyte(Machine *m, Processor *p)
{
    switch (p->a) {
    case 0x0F: // flush buffers
    case 0x13: // wait for the frame
    case 0x15: // flush a buffer
    case 0x7E: // acknowledge Escape
        break;
    case 0x82: // the high half of this processor's addresses
        answer_in_xy(p, m->is_second_processor ? 0 : 0xFFFF);
        break;
    case 0x83:
        answer_in_xy(p, m->page);
        break;
    case 0x84:
        answer_in_xy(p, m->himem);
        break;
    case 0xAC:
        answer_in_xy(p, KEY_TABLE_IN_OS_1_20);
        break;
    default:
        raise_error(m, ERROR_FATAL, "lave does not support OSBYTE &%02X", p->a);
    }
}

static void osword(Machine *m, const Processor *p)
{
    enum { READ_BYTE = 5, WRITE_BYTE = 6, SOUND = 7, ENVELOPE = 8, BYTE_OFFSET = 4 };
    uint32_t block = address_in_xy(p);
    if ((p->a == READ_BYTE || p->a == WRITE_BYTE) && peek(m, block, 2) < ROM_START)
        require_own_address(m, 0xFFFF0000 | peek(m, block, 2));
    if (p->a == READ_BYTE)
        poke(m, block + BYTE_OFFSET, peek(m, peek(m, block, 2), 1), 1);
    else if (p->a == WRITE_BYTE)
        poke(m, peek(m, block, 2), peek(m, block + BYTE_OFFSET, 1), 1);
    else if (p->a != SOUND && p->a != ENVELOPE)
        raise_error(m, ERROR_FATAL, "lave does not support OSWORD &%02X", p->a);
}

static void osfile(Machine *m, Processor *p)
{
    enum { SAVE = 0, READ_CATALOGUE = 5, LOAD = 0xFF };
    enum { AT_LOAD = 2, AT_EXEC = 6, AT_START = 10, AT_LENGTH = 10, AT_END = 14 };
    uint32_t block = address_in_xy(p);
    Value name;
    peek_text(m, peek(m, block, 2), &name);
    DiscFile *file = NULL;
    if (p->a == SAVE) {
        file =
            save_file(m, text_of(&name), peek(m, block + AT_START, 4), peek(m, block + AT_END, 4));
        file->load = peek(m, block + AT_LOAD, 4);
        file->exec = peek(m, block + AT_EXEC, 4);
    } else if (p->a == LOAD) {
        file = require_file(m, text_of(&name));
        load_contents(m, file,
                      peek(m, block + AT_EXEC, 1) ? file->load : peek(m, block + AT_LOAD, 4));
    } else if (p->a == READ_CATALOGUE) {
        file = find_file(m, text_of(&name));
    } else {
        raise_error(m, ERROR_FATAL, "lave does not support OSFILE &%02X", p->a);
    }
    p->a = file != NULL;
    if (!file)
        return;
    poke(m, block + AT_LOAD, file->load, 4);
    poke(m, block + AT_EXEC, file->exec, 4);
    poke(m, block + AT_LENGTH, (uint32_t)file->contents.size, 4);
    poke(m, block + AT_END, 0, 4);
}

static void osfind(Machine *m, Processor *p)
{
    if (!(p->a >> 6)) {
        close_channel(m, p->y);
        return;
    }
    static const OpenMode modes[] = {[1] = OPEN_READ, OPEN_WRITE, OPEN_UPDATE};
    Value name;
    peek_text(m, address_in_xy(p), &name);
    p->a = open_channel(m, text_of(&name), modes[p->a >> 6]);
}

static void osbget(Machine *m, Processor *p)
{
    Channel *channel = find_channel(m, p->y);
    p->a = channel_get(m, channel);
    p->flags = (uint8_t)((p->flags & ~FLAG_CARRY) | (channel->met_end ? FLAG_CARRY : 0));
}

static void call_system(Machine *m, Processor *p)
{
    p->flags &= (uint8_t) ~(FLAG_NEGATIVE | FLAG_OVERFLOW | FLAG_CARRY);
    Value command;
    switch (p->pc) {
    case OSNEWL:
        p->a = '\r';
        // fall through
    case OSASCI:
        if (p->a == '\r')
            write_character(m, '\n');
        // fall through
    case OSWRCH:
        write_character(m, p->a);
        break;
    case OSRDCH:
        p->a = read_key(m);
        break;
    case OSCLI:
        peek_text(m, address_in_xy(p), &command);
        run_command(m, text_of(&command));
        break;
    case OSBYTE:
        osbyte(m, p);
        break;
    case OSWORD:
        osword(m, p);
        break;
    case OSFILE:
        osfile(m, p);
        break;
    case OSFIND:
        osfind(m, p);
        break;
    case OSBGET:
        osbget(m, p);
        break;
    case OSBPUT:
        channel_put(m, find_channel(m, p->y), p->a);
        break;
    default:
        raise_error(m, ERROR_FATAL,
                    "the code calls &%04X, which is no system call that lave supports", p->pc);
    }
    processor_return(p);
}

// BRK is followed by an error's number and text.
static noreturn void raise_at_break(Machine *m, uint16_t address)
{
    const char *text = (const char *)m->memory->bytes + address + 2;
    size_t size = strnlen(text, MIN((size_t)LONGEST_STRING, sizeof m->memory->bytes - address - 2));
    if (!size)
        raise_error(m, ERROR_FATAL, "the machine code met a BRK at &%04X", address);
    raise_own_error(m, (uint8_t)memory_get(m, address + 1U, 1), (Slice){text, size});
}

static uint8_t resident_byte(const Machine *m, char letter)
{
    return (uint8_t)memory_get(m, resident_address(letter), 1);
}

int32_t call_machine_code(Machine *m, uint16_t address)
{
    Processor p = {resident_byte(m, 'A'),         resident_byte(m, 'X'),
                   resident_byte(m, 'Y'),         .s = UINT8_MAX,
                   .pc = BACK_IN_BASIC,           .cpu = m->is_basic_4 ? CPU_65C02 : CPU_6502,
                   .opcodes = machine_opcodes(m), .read = read_byte,
                   .write = write_byte,           .context = m};
    // BASIC loads Y last.
    p.flags = (uint8_t)((resident_byte(m, 'C') & FLAG_CARRY) | (p.y & FLAG_NEGATIVE) |
                        (p.y ? 0 : FLAG_ZERO));
    processor_call(&p, address);
    while (p.pc != BACK_IN_BASIC) {
        spend(m, 2);
        if (m->memory->marks[p.pc] & (MARK_UNKNOWN | MARK_ROM)) {
            call_system(m, &p);
            continue;
        }
        Execution step = processor_step(&p);
        if (step == STOPPED_AT_BREAK)
            raise_at_break(m, p.pc);
        if (step == EXECUTED)
            continue;
        uint8_t opcode = m->memory->bytes[p.pc];
        if (p.opcodes->form_of[opcode] != FORM_NONE)
            require_basic_4(m, ERROR_FATAL, "running a 65C02 instruction");
        raise_error(m, ERROR_FATAL, "the machine code reaches &%04X, where &%02X is no instruction",
                    p.pc, opcode);
    }
    return (int32_t)((uint32_t)(p.flags | FLAG_PUSHED) << 24 | (uint32_t)p.y << 16 |
                     (uint32_t)p.x << 8 | p.a);
}

// The block holds a count, then the address and type of each variable.
void do_call(Machine *m)
{
    static const uint8_t types[] = {
        [PLACE_INTEGER] = 4, [PLACE_REAL] = 5, [PLACE_STRING] = 0x81,
        [PLACE_BYTE] = 0,    [PLACE_WORD] = 4, [PLACE_TEXT] = 0x80,
    };
    uint16_t address = (uint16_t)evaluate_integer(m);
    uint32_t count = 0;
    for (Place place; take(m, ','); count++) {
        if (take_place(m, &place) != NAME_FOUND)
            raise_error(m, ERROR_NO_VARIABLE,
                        "each parameter of CALL must be a variable that exists");
        memory_set(m, PARAMETER_BLOCK + 1 + 3 * count,
                   (uint32_t)types[place.kind] << 16 | place.address, 3);
    }
    memory_set(m, PARAMETER_BLOCK, count, 1);
    expect_end(m);
    call_machine_code(m, address);
}
