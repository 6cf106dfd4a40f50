#include "cc65/render.h"

#include "base/embedded.h"

// ca65 opens the file again for each .incbin, which costs as much as this many bytes in a string.
enum { SHORTEST_INCBIN = 160 };

void render_instruction_start(Buffer *out, Instruction instruction)
{
    Mode mode = form_mode(instruction.form);
    buffer_add(out, (Slice){isa_name(form_mnemonic(instruction.form)), 3});
    if (mode == MODE_IMPLIED)
        return;
    buffer_byte(out, ' ');
    buffer_text(out, mode_prefix(mode));
    if (mode >= MODE_ABSOLUTE && mode <= MODE_ABSOLUTE_Y && instruction.value <= UINT8_MAX)
        buffer_text(out, "a:");
    else if (mode >= MODE_ZERO_PAGE && mode <= MODE_ZERO_PAGE_Y && instruction.force_size)
        buffer_text(out, "z:");
}

void render_instruction_end(Buffer *out, Instruction instruction)
{
    buffer_text(out, mode_suffix(form_mode(instruction.form)));
}

Module module_new(Arena *arena, const char *data_path)
{
    Module module = {buffer_new(arena), buffer_new(arena), data_path};
    buffer_add(&module.source, embedded_prelude_inc);
    return module;
}

static void add_assertion(Buffer *out, uint32_t address)
{
    buffer_text(out, ".assert *=$");
    buffer_hex(out, address, 4);
    buffer_text(out, ",error\n");
}

static void add_instruction(Buffer *out, const Cell *cells)
{
    Instruction instruction = {.form = cell_form(cells[0])};
    unsigned size = form_size(instruction.form);
    for (unsigned i = size - 1; i; i--)
        instruction.value = instruction.value << 8 | (cells[i] & 0xFF);
    render_instruction_start(out, instruction);
    if (form_mode(instruction.form) == MODE_RELATIVE) {
        int distance = (int8_t)instruction.value + 2;
        buffer_text(out, distance < 0 ? "*-$" : "*+$");
        buffer_hex(out, (uint32_t)(distance < 0 ? -distance : distance), 2);
    } else if (size > 1) {
        buffer_byte(out, '$');
        buffer_hex(out, instruction.value, 2 * (size - 1));
    }
    render_instruction_end(out, instruction);
    buffer_byte(out, '\n');
}

static void add_data(Module *module, const Cell *cells, size_t count)
{
    Buffer *out = &module->source;
    if (count >= SHORTEST_INCBIN) {
        buffer_format(out, ".incbin \"%s\",%zu,%zu\n", module->data_path, module->data.size, count);
        cells_to_bytes(cells, count, buffer_extend(&module->data, count));
        return;
    }
    buffer_text(out, ".byte \"");
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, "\\x");
        buffer_hex(out, cells[i], 2);
    }
    buffer_text(out, "\"\n");
}

void module_add(Module *module, const Cell *cells, size_t count, uint32_t origin)
{
    buffer_format(&module->source, ".org $%X\n", origin);
    for (size_t start = 0, end = 0; start < count; start = end) {
        bool is_instruction = cells[start] & CELL_OPCODE;
        Cell flags = 0;
        do
            flags |= cells[end++];
        while (is_instruction ? end < start + form_size(cell_form(cells[start]))
                              : end < count && !(cells[end] & CELL_OPCODE));
        // A label inside a run of data is at a fixed distance from its start.
        if (flags & CELL_LABELLED)
            add_assertion(&module->source, origin + (uint32_t)start);
        if (is_instruction)
            add_instruction(&module->source, cells + start);
        else
            add_data(module, cells + start, end - start);
    }
}
