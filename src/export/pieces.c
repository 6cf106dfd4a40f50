#include "export/pieces.h"

#include "base/path.h"
#include "program/names.h"

// COPYBLOCK can leave a statement's bytes shuffled, so ownership alone is not proof.
static bool holds_statement(const Placed *statement, const Cell *cells, Slice bytes)
{
    Reader reader = {bytes, false};
    uint32_t value = (uint32_t)statement->value;
    uint64_t mask = ((uint64_t)1 << 8 * MIN(statement->size, 4U)) - 1;
    switch (statement->kind) {
    case PLACED_INSTRUCTION:
        value -= form_mode(statement->form) == MODE_RELATIVE ? statement->address + 2 : 0;
        return cells[0] & CELL_OPCODE && cell_form(cells[0]) == statement->form &&
               reader_number(&reader, statement->size) >> 8 == (value & mask >> 8);
    case PLACED_NUMBER:
        return reader_number(&reader, statement->size) == (value & mask);
    case PLACED_STRING:
    case PLACED_BINARY:
        return slice_equal(bytes, (Slice){statement->text, statement->size});
    default:
        return true;
    }
}

// The statement that starts at the offset and lies there whole, unless another file has it.
static const Placed *whole_statement(const Pieces *pieces, size_t save, uint32_t offset)
{
    const Program *program = pieces->program;
    const SavedRange *range = &program->saves.items[save];
    const Placed *owner = program_owner(program, range, offset);
    if (!owner || pieces->of_statement[owner - program->statements.items] ||
        (offset && program_owner(program, range, offset - 1) == owner))
        return NULL;
    for (uint32_t i = 1; i < owner->size; i++)
        if (program_owner(program, range, offset + i) != owner)
            return NULL;
    return holds_statement(owner, range->cells + offset,
                           slice_part(pieces->files[save].bytes, offset, owner->size))
               ? owner
               : NULL;
}

static bool follows(const Placed *earlier, const Placed *later)
{
    while (++earlier < later && !earlier->size)
        continue;
    return earlier == later;
}

static void cut_file(Arena *arena, Pieces *pieces, size_t save, Table *segments)
{
    const SavedRange *range = &pieces->program->saves.items[save];
    const SavedFile *file = &pieces->files[save];
    Piece *piece = NULL;
    for (uint32_t offset = 0, size = 0; offset < range->size; offset += size) {
        const Placed *statement = whole_statement(pieces, save, offset);
        bool in_copy = piece && piece->kind == PIECE_COPY && range->owners[offset];
        PieceKind kind = statement                             ? PIECE_CODE
                         : in_copy || file->bytes.data[offset] ? PIECE_COPY
                                                               : PIECE_GAP;
        if (!piece || piece->kind != kind || (statement && !follows(piece->last, statement))) {
            piece = NEW(arena, Piece);
            *piece = (Piece){kind,
                             names_portable(arena, segments, path_stem(arena, file->path)),
                             save,
                             offset,
                             slice_part(file->bytes, offset, 0),
                             NULL,
                             false};
            vec_push(arena, &pieces->pieces, piece);
        }
        size = statement ? statement->size : 1;
        piece->bytes.size += size;
        piece->last = statement;
        piece->in_place = statement && statement->address == range->start + offset;
        if (statement)
            pieces->of_statement[statement - pieces->program->statements.items] = piece;
    }
}

Pieces pieces_cut(Arena *arena, const Program *program, const SavedFile *files)
{
    static const char *const predefined[] = {"CODE",     "DATA", "RODATA", "BSS",
                                             "ZEROPAGE", "NULL", "UNSAVED"};
    Pieces pieces = {program, files,
                     .of_statement = NEW_ARRAY(arena, Piece *, program->statements.count)};
    Table segments = {0};
    for (size_t i = 0; i < COUNT(predefined); i++)
        names_claim(arena, &segments, predefined[i]);
    // Where files overlap, the later is the more particular, and gets the source.
    for (size_t save = program->saves.count; save--;)
        if (files[save].path)
            cut_file(arena, &pieces, save, &segments);
    return pieces;
}

Slice pieces_config(Arena *arena, const Pieces *pieces)
{
    Buffer out = buffer_new(arena);
    buffer_text(&out, "# One area for each file. The source gives the addresses, with \".org\".\n"
                      "MEMORY {\n    UNSAVED: start = 0, size = $1000000, file = \"\";\n");
    for (size_t i = 0; i < pieces->program->saves.count; i++) {
        if (!pieces->files[i].path)
            continue;
        buffer_format(&out, "    FILE%zu: start = 0, size = $10000, file = \"", i + 1);
        for (const char *c = pieces->files[i].path; *c; c++)
            buffer_add(&out, *c == '%' ? SLICE("%%") : (Slice){c, 1});
        buffer_text(&out, "\";\n");
    }
    buffer_text(&out, "}\nSEGMENTS {\n    UNSAVED: load = UNSAVED;\n");
    vec_each (piece, &pieces->pieces)
        buffer_format(&out, "    %s: load = FILE%zu;\n", (*piece)->segment, (*piece)->save + 1);
    buffer_text(&out, "}\n");
    return buffer_slice(&out);
}
