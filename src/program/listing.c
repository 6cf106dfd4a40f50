#include "program/listing.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 3, MNEMONIC_COLUMN = 23 };

bool listing_shows_instructions(const Program *program)
{
    vec_each (statement, &program->statements)
        if (statement->listed && statement->kind == PLACED_INSTRUCTION)
            return true;
    return false;
}

static void write_address(Buffer *out, uint32_t address)
{
    memset(buffer_extend(out, 5), ' ', 5);
    buffer_hex(out, address, address < MEMORY_SIZE ? 4 : 5);
}

// Writes the address, then `size` bytes of `bytes`, low byte first.
static void write_bytes(Buffer *out, uint32_t address, uint32_t bytes, uint32_t size)
{
    write_address(out, address);
    memset(buffer_extend(out, 2), ' ', 2);
    for (; size--; bytes >>= 8) {
        buffer_byte(out, ' ');
        buffer_hex(out, bytes, 2);
    }
}

static void pad_line(Buffer *out, size_t line_start, size_t column)
{
    size_t padding = column - MIN(column, out->size - line_start);
    memset(buffer_extend(out, padding), ' ', padding);
}

static void write_instruction(Buffer *out, const Placed *statement, const Opcodes *opcodes)
{
    Mode mode = form_mode(statement->form);
    uint32_t value = (uint32_t)statement->value;
    uint32_t operand = mode == MODE_RELATIVE ? value - statement->address - 2 : value;
    size_t line_start = out->size;
    write_bytes(out, statement->address, operand << 8 | opcodes->of_form[statement->form],
                statement->size);
    pad_line(out, line_start, MNEMONIC_COLUMN);
    buffer_text(out, isa_name(statement->mnemonic));
    if (statement->mnemonic != M_INA && statement->mnemonic != M_DEA)
        isa_write_operand(out, mode, value);
}

static void write_run(Buffer *out, const Placed *statement)
{
    size_t line_start = out->size;
    Reader reader = {{statement->text, statement->size}, false};
    uint32_t shown = MIN(statement->size, (uint32_t)SHOWN_BYTES);
    write_bytes(out, statement->address, (uint32_t)reader_number(&reader, shown), shown);
    buffer_text(out, statement->size > shown ? " ..." : " ");
    if (statement->kind == PLACED_BINARY) {
        pad_line(out, line_start, MNEMONIC_COLUMN - 1);
        buffer_format(out, " INCBIN \"%s\"", statement->name);
    }
}

// False if the statement has no line.
static bool write_statement(Buffer *out, const Placed *statement, const Opcodes *opcodes)
{
    switch ((PlacedKind)statement->kind) {
    case PLACED_INSTRUCTION:
        write_instruction(out, statement, opcodes);
        return true;
    case PLACED_NUMBER:
        write_bytes(out, statement->address, (uint32_t)statement->value, statement->size);
        return true;
    case PLACED_STRING:
    case PLACED_BINARY:
        write_run(out, statement);
        return true;
    case PLACED_SKIP:
        write_address(out, statement->address);
        return true;
    case PLACED_LABEL:
        buffer_byte(out, '.');
        buffer_text(out, statement->symbol->name);
        return true;
    case PLACED_MACRO:
        buffer_text(out, "Macro ");
        buffer_text(out, statement->name);
        buffer_byte(out, ':');
        return true;
    case PLACED_MACRO_END:
        buffer_text(out, "End macro ");
        buffer_text(out, statement->name);
        return true;
    case PLACED_PRINT:
        buffer_add(out, (Slice){statement->text, (size_t)statement->value});
        return true;
    case PLACED_SAVE:
        buffer_format(out, "Saving file '%s'", statement->name);
        return true;
    case PLACED_PADDING:
    case PLACED_ALIGNMENT:
    case PLACED_ASSIGNMENT:
    case PLACED_ORIGIN:
        break;
    }
    return false;
}

void listing_write(const Program *program, const Opcodes *opcodes, Buffer *out)
{
    vec_each (statement, &program->statements)
        if (statement->listed && write_statement(out, statement, opcodes))
            buffer_byte(out, '\n');
}

static int by_address_then_name(const void *left, const void *right)
{
    const Symbol *a = *(const Symbol *const *)left;
    const Symbol *b = *(const Symbol *const *)right;
    int order = (a->value > b->value) - (a->value < b->value);
    return order ? order : strcmp(a->name, b->name);
}

void listing_write_labels(const Program *program, bool global, bool all, Buffer *out)
{
    VEC(const Symbol *) globals = {0};
    vec_each (symbol, &program->symbols)
        if (global && (*symbol)->is_label && (*symbol)->is_global)
            vec_push(out->arena, &globals, *symbol);
    if (globals.count)
        qsort(globals.items, globals.count, sizeof(const Symbol *), by_address_then_name);

    Strings entries = {0};
    vec_each (symbol, &globals)
        vec_push(out->arena, &entries,
                 text_format(out->arena, "'%s':%.0fL", (*symbol)->name, (*symbol)->value));
    vec_each (symbol, &program->symbols)
        if (all && (*symbol)->is_label)
            vec_push(out->arena, &entries,
                     text_format(out->arena, "'%s':%.0fL", (*symbol)->path, (*symbol)->value));
    buffer_format(out, "[{%s}]\n", strings_join(out->arena, entries, ","));
}
