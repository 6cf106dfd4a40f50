// The 64 KiB that the program, its variables and its output share.
#include "interpreter/machine.h"

#include <string.h>

enum { BASIC_WORKSPACE_END = 0x50, OS_WORKSPACE = 0x200, TELETEXT = 7, SHADOW_MODES = 128 };

static void fill(Machine *m, uint32_t start, uint32_t end, uint8_t byte, Cell mark)
{
    Memory *memory = m->memory;
    memset(memory->bytes + start, byte, end - start);
    for (uint32_t address = start; address < end; address++)
        memory->marks[address] = mark;
    if (m->detailed)
        memset(memory->owners + start, 0, (end - start) * sizeof(uint32_t));
}

void memory_reset(Machine *m)
{
    Memory *memory = m->memory;
    fill(m, 0, RESIDENT_INTEGERS, 0, 0);
    fill(m, RESIDENT_INTEGERS + RESIDENT_SIZE, m->himem, 0, 0);
    fill(m, 0, BASIC_WORKSPACE_END, 0, MARK_UNKNOWN);
    fill(m, OS_WORKSPACE, RESIDENT_INTEGERS, 0, MARK_UNKNOWN);
    fill(m, m->himem, MEMORY_SIZE, 0, MARK_UNKNOWN);
    if (m->has_screen)
        memory_set_mode(m, TELETEXT);
    else if (m->himem < ROM_START)
        fill(m, m->himem, ROM_START, 0, 0);

    Slice rom = m->options->rom;
    uint32_t start = m->options->rom_address;
    fill(m, start, start + (uint32_t)rom.size, 0, MARK_ROM);
    if (rom.size)
        memcpy(memory->bytes + start, rom.data, rom.size);
    for (size_t i = MEMORY_SIZE; i < sizeof memory->bytes; i += 2) {
        memory->bytes[i] = '\r';
        memory->bytes[i + 1] = UINT8_MAX;
    }
}

void memory_set_mode(Machine *m, uint8_t mode)
{
    static const uint16_t screens[] = {0x3000, 0x3000, 0x3000, 0x4000,
                                       0x5800, 0x5800, 0x6000, 0x7C00};
    if (!m->has_screen)
        return;
    mode = mode >= SHADOW_MODES && m->is_basic_4 ? SHADOW_MODES : mode % COUNT(screens);
    uint32_t screen = mode == SHADOW_MODES ? ROM_START : screens[mode];
    if (m->call_count)
        raise_error(m, ERROR_BAD_MODE, "the mode cannot change inside a procedure or function");
    if (screen < MAX(m->heap, m->top))
        raise_error(m, ERROR_BAD_MODE,
                    "the screen at &%04X would cover the program or its variables", screen);
    m->himem = screen;
    fill(m, screen, ROM_START, mode == TELETEXT ? ' ' : 0, MARK_UNKNOWN);
    spend(m, (ROM_START - screen) / 64);
}

void require_own_address(Machine *m, uint32_t address)
{
    if (m->is_second_processor && address >> 16 == 0xFFFF)
        raise_error(m, ERROR_FATAL, "&%X is in the I/O processor, which lave does not have",
                    address);
}

uint32_t memory_get(const Machine *m, uint32_t address, unsigned size)
{
    uint32_t value = 0;
    while (size--)
        value = value << 8 | m->memory->bytes[(uint16_t)(address + size)];
    return value;
}

void memory_set(Machine *m, uint32_t address, uint32_t value, unsigned size)
{
    for (; size--; address++, value >>= 8) {
        m->memory->bytes[(uint16_t)address] = (uint8_t)value;
        m->memory->marks[(uint16_t)address] = 0;
    }
}

uint32_t peek(Machine *m, uint32_t address, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        uint16_t at = (uint16_t)(address + i);
        if (m->memory->marks[at] & MARK_UNKNOWN)
            raise_error(m, ERROR_FATAL, "the program reads &%04X, %s", at,
                        at >= ROM_START ? "in ROM; supply a copy with --rom"
                        : at < RESIDENT_INTEGERS
                            ? "in the system's workspace, which lave does not have"
                            : "on the screen, which lave does not draw");
        m->memory->marks[at] |= MARK_READ;
    }
    return memory_get(m, address, size);
}

// Programs often fill a table at O% and then move P% past it.
static uint32_t running_address(const Machine *m, uint16_t address)
{
    uint32_t stored = memory_get(m, resident_address('O'), 2);
    uint32_t running = memory_get(m, resident_address('P'), 2);
    return (uint16_t)(stored && address - stored < 1024 ? address - stored + running : address);
}

// A byte that is read and then written has been scrambled or patched, and keeps its first owner.
static void record_poke(Machine *m, uint16_t address, uint32_t value, unsigned size)
{
    if (m->memory->marks[address] & MARK_READ)
        return;
    Placed placed = {.address = running_address(m, address),
                     .size = size,
                     .value = (int32_t)value,
                     .kind = PLACED_NUMBER};
    uint32_t owner = add_record(m, (Record){placed, address, .is_poke = true});
    for (unsigned i = 0; i < size; i++)
        m->memory->owners[(uint16_t)(address + i)] = owner;
}

void poke(Machine *m, uint32_t address, uint32_t value, unsigned size)
{
    if (m->detailed)
        record_poke(m, (uint16_t)address, value, size);
    memory_set(m, address, value, size);
}

void peek_text(Machine *m, uint32_t address, Value *value)
{
    value->type = TYPE_STRING;
    value->length = 0;
    for (uint32_t c; (c = peek(m, address++, 1)) != '\r';) {
        if (value->length == LONGEST_STRING) {
            value->length = 0; // as in BASIC, whose count wraps round
            break;
        }
        value->text[value->length++] = (char)c;
        m->steps++;
    }
}
