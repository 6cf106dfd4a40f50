#include "export/source.h"

#include "cc65/render.h"
#include "export/comments.h"
#include "export/expressions.h"

enum { BYTES_PER_LINE = 16 };

typedef struct {
    Buffer out;
    const Pieces *pieces;
    const Placed *first;
    const Placed *end;
    BinaryFinder binaries;
    Expressions expressions;
    Comments comments;
    const Piece *piece; // whose segment is current
    unsigned macro_depth;
    size_t line_start;
    Slice comment; // for the next line
} Writer;

static void start_line(Writer *writer, const char *text)
{
    writer->line_start = writer->out.size;
    buffer_text(&writer->out, text);
}

static void end_line(Writer *writer)
{
    comment_end_line(&writer->out, writer->line_start, writer->comment);
    writer->comment = (Slice){0};
}

static void write_bytes(Writer *writer, Slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        if (i % BYTES_PER_LINE == 0)
            start_line(writer, "    .byte ");
        buffer_format(&writer->out, i % BYTES_PER_LINE ? ", $%02X" : "$%02X",
                      slice_bytes(bytes)[i]);
        if (i % BYTES_PER_LINE == BYTES_PER_LINE - 1 || i + 1 == bytes.size)
            end_line(writer);
    }
}

static void write_string(Writer *writer, Slice bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] < ' ' || bytes.data[i] > '~' || bytes.data[i] == '"') {
            write_bytes(writer, bytes);
            return;
        }
    }
    start_line(writer, "    .byte ");
    buffer_format(&writer->out, "\"%.*s\"", SLICE_ARGS(bytes));
    end_line(writer);
}

// The value as `size` bytes. ca65 refuses what BeebAsm wraps.
static Slice sized_expression(Writer *writer, const Placed *statement, uint32_t size)
{
    Buffer text = buffer_new(writer->out.arena);
    bool wraps = statement->value < 0 && form_mode(statement->form) != MODE_RELATIVE;
    buffer_text(&text, !wraps ? "" : size == 1 ? "<(" : size == 2 ? ".loword(" : "$FFFFFFFF & (");
    expression_write(&writer->expressions, &text, statement, statement->term, statement->value);
    buffer_text(&text, wraps ? ")" : "");
    return buffer_slice(&text);
}

static void write_instruction(Writer *writer, const Placed *statement)
{
    Slice operand =
        statement->size > 1 ? sized_expression(writer, statement, statement->size - 1) : SLICE("");
    Instruction instruction = {statement->form, (unsigned)statement->value,
                               writer->expressions.refers_forward};
    start_line(writer, "    ");
    render_instruction_start(&writer->out, instruction);
    // To ca65, an operand that starts with a bracket is indirect.
    buffer_text(
        &writer->out,
        slice_starts(operand, SLICE("(")) && !*mode_prefix(form_mode(statement->form)) ? "+" : "");
    buffer_add(&writer->out, operand);
    render_instruction_end(&writer->out, instruction);
    end_line(writer);
}

static const Piece *piece_of(const Writer *writer, const Placed *statement)
{
    return writer->pieces->of_statement[statement - writer->first];
}

static bool can_join(const Writer *writer, const Placed *statement, const Placed *next)
{
    return next < writer->end && next->kind == PLACED_NUMBER && next->size == statement->size &&
           next->elastic == statement->elastic &&
           piece_of(writer, next) == piece_of(writer, statement) &&
           !writer->expressions.needs_label[next - writer->first];
}

// Padding reaches a fixed address, so it gives way to code that is added before it.
static void write_padding(Writer *writer, uint32_t end, int32_t byte)
{
    start_line(writer, "    .res ");
    buffer_format(&writer->out, "$%04X - *, $%02X", end, byte & 0xFF);
    end_line(writer);
}

// Gives the last statement that it has written.
static const Placed *write_numbers(Writer *writer, const Placed *statement)
{
    const Placed *last = statement;
    if (statement->elastic && statement->size == 1) {
        while (can_join(writer, statement, last + 1) && last[1].value == statement->value)
            last++;
        if (last > statement || !can_join(writer, statement, last + 1)) {
            write_padding(writer, last->address + 1, statement->value);
            return last;
        }
    }
    start_line(writer, statement->size == 1   ? "    .byte "
                       : statement->size == 2 ? "    .word "
                                              : "    .dword ");
    buffer_add(&writer->out, sized_expression(writer, last, last->size));
    while (can_join(writer, statement, last + 1) && last + 1 - statement < BYTES_PER_LINE &&
           (writer->macro_depth || last[1].position == statement->position)) {
        last++;
        buffer_text(&writer->out, ", ");
        buffer_add(&writer->out, sized_expression(writer, last, last->size));
    }
    end_line(writer);
    return last;
}

static void write_definition(Writer *writer, const Placed *statement)
{
    const Symbol *symbol = statement->symbol;
    ExportedName *name =
        expression_is_named(symbol) ? expression_name(&writer->expressions, symbol) : NULL;
    if (!name || name->defined)
        return;
    start_line(writer, name->text);
    buffer_text(&writer->out, symbol->is_label ? ":" : " = ");
    if (!symbol->is_label)
        expression_write(&writer->expressions, &writer->out, statement, symbol->definition,
                         (int32_t)symbol->value);
    name->defined = true;
    end_line(writer);
}

static void write_origin(Writer *writer, const Placed *statement)
{
    start_line(writer, "    .org ");
    Buffer address = buffer_new(writer->out.arena);
    expression_write(&writer->expressions, &address, statement, statement->term,
                     (int32_t)statement->address);
    if (writer->expressions.refers_forward)
        buffer_format(&writer->out, "$%04X", statement->address);
    else
        buffer_add(&writer->out, buffer_slice(&address));
    end_line(writer);
}

static void write_binary(Writer *writer, const Placed *statement)
{
    const char *path = writer->binaries.find(writer->binaries.context, statement->name);
    if (!path) {
        write_bytes(writer, (Slice){statement->text, statement->size});
        return;
    }
    start_line(writer, "    .incbin ");
    buffer_format(&writer->out, "\"%s\"", path);
    end_line(writer);
}

static void write_zeros(Writer *writer, const Placed *statement)
{
    if (statement->elastic && statement->kind != PLACED_ALIGNMENT) {
        write_padding(writer, statement->address + statement->size, 0);
        return;
    }
    start_line(writer, "    .res ");
    if (statement->kind == PLACED_ALIGNMENT)
        buffer_format(&writer->out, "(0 - *) & $%X", (unsigned)statement->value - 1);
    else
        buffer_format(&writer->out, "%u", statement->size);
    end_line(writer);
}

// Gives the last statement that it has written.
static const Placed *write_statement(Writer *writer, const Placed *statement)
{
    switch ((PlacedKind)statement->kind) {
    case PLACED_NUMBER:
        return write_numbers(writer, statement);
    case PLACED_INSTRUCTION:
        write_instruction(writer, statement);
        break;
    case PLACED_STRING:
        write_string(writer, (Slice){statement->text, statement->size});
        break;
    case PLACED_BINARY:
        write_binary(writer, statement);
        break;
    case PLACED_SKIP:
    case PLACED_PADDING:
    case PLACED_ALIGNMENT:
        write_zeros(writer, statement);
        break;
    case PLACED_LABEL:
    case PLACED_ASSIGNMENT:
        write_definition(writer, statement);
        break;
    case PLACED_ORIGIN:
        write_origin(writer, statement);
        break;
    case PLACED_MACRO:
    case PLACED_MACRO_END:
        writer->macro_depth += statement->kind == PLACED_MACRO ? 1U : -1U;
        break;
    case PLACED_PRINT:
    case PLACED_SAVE:
        break;
    }
    return statement;
}

// A line's comment goes with its first statement. A macro's call is the comment of its expansion.
static void take_comments(Writer *writer, const Placed *statement)
{
    if (writer->macro_depth || statement->kind == PLACED_PRINT || statement->kind == PLACED_SAVE)
        return;
    Slice line = comments_advance(&writer->comments, statement->position);
    if (line.data)
        writer->comment = statement->kind == PLACED_MACRO ? line : comment_of(line);
}

// For each statement, the piece of the next that has bytes: labels belong with what follows them.
static const Piece **find_segments(const Writer *writer)
{
    size_t count = (size_t)(writer->end - writer->first);
    const Piece **segments = NEW_ARRAY(writer->out.arena, const Piece *, count + 1);
    for (size_t i = count; i--;)
        segments[i] = writer->first[i].size ? piece_of(writer, writer->first + i) : segments[i + 1];
    return segments;
}

static void start_segment(Writer *writer, const Piece *piece)
{
    buffer_format(&writer->out, "\n.segment \"%s\"\n", piece ? piece->segment : "UNSAVED");
    writer->piece = piece;
}

static bool precedes_gap(const Pieces *pieces, const Piece *piece)
{
    for (size_t i = 0; i + 1 < pieces->pieces.count; i++)
        if (pieces->pieces.items[i] == piece)
            return piece->in_place && pieces->pieces.items[i + 1]->kind == PIECE_GAP &&
                   pieces->pieces.items[i + 1]->save == piece->save;
    return false;
}

static void write_statements(Writer *writer)
{
    const Piece **segments = find_segments(writer);
    for (const Placed *statement = writer->first; statement < writer->end; statement++) {
        size_t index = (size_t)(statement - writer->first);
        // Padding that is empty now may not stay so, and belongs with the code before it.
        if (segments[index] != writer->piece && (statement->size || !statement->elastic))
            start_segment(writer, segments[index]);
        take_comments(writer, statement);
        if (writer->expressions.needs_label[index])
            buffer_format(&writer->out, "%s:\n", expression_label(&writer->expressions, index));
        statement = write_statement(writer, statement);
        if (writer->piece && statement == writer->piece->last &&
            precedes_gap(writer->pieces, writer->piece))
            buffer_format(&writer->out, "lave_end_%s:\n", writer->piece->segment);
    }
}

static void write_other_pieces(Writer *writer)
{
    const Piece *before = NULL;
    vec_each (item, &writer->pieces->pieces) {
        const Piece *piece = *item;
        uint32_t end = writer->pieces->program->saves.items[piece->save].start + piece->offset +
                       (uint32_t)piece->bytes.size;
        if (piece->kind != PIECE_CODE)
            start_segment(writer, piece);
        if (piece->kind == PIECE_COPY) {
            writer->comment = SLICE(" a copy, which does not follow changes to the source");
            write_bytes(writer, piece->bytes);
        } else if (piece->kind == PIECE_GAP && before && precedes_gap(writer->pieces, before)) {
            buffer_format(&writer->out, "    .res $%04X - lave_end_%s\n", end, before->segment);
        } else if (piece->kind == PIECE_GAP) {
            buffer_format(&writer->out, "    .res %zu\n", piece->bytes.size);
        }
        before = piece;
    }
}

Slice export_source(Arena *arena, const Pieces *pieces, BinaryFinder binaries)
{
    const Program *program = pieces->program;
    Writer writer = {buffer_new(arena),
                     pieces,
                     program->statements.items,
                     program->statements.items,
                     binaries,
                     expressions_new(arena, program),
                     .piece = NULL};
    writer.end = program->statements.count ? vec_last(&program->statements) + 1 : writer.first;
    writer.comments = (Comments){program, &writer.out, {0}};
    buffer_text(&writer.out, ".setcpu \"65SC02\"\n.segment \"UNSAVED\"\n    .org 0\n\n");
    write_statements(&writer);
    write_other_pieces(&writer);
    return buffer_slice(&writer.out);
}
