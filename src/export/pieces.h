// Cuts each saved file into pieces that ld65 can put back together, one segment each.
#pragma once

#include "base/table.h"
#include "program/program.h"

typedef enum {
    PIECE_CODE, // statements that follow one another
    PIECE_GAP,  // zeros that nothing was assembled to
    PIECE_COPY, // bytes that are in another file too, or are only a part of a statement
} PieceKind;

typedef struct {
    PieceKind kind;
    const char *segment;
    size_t save;
    uint32_t offset;
    Slice bytes;
    const Placed *last;
    bool in_place; // it is saved at the address that it was assembled for
} Piece;

// A saved range, with where it goes and what it came to.
typedef struct {
    const char *path;
    Slice bytes;
} SavedFile;

typedef struct {
    const Program *program;
    const SavedFile *files;
    VEC(Piece *) pieces;  // each file's in order
    Piece **of_statement; // null for one that is in no file
} Pieces;

Pieces pieces_cut(Arena *arena, const Program *program, const SavedFile *files);
// The linker's configuration.
Slice pieces_config(Arena *arena, const Pieces *pieces);
