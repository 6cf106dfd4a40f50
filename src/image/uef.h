// UEF tapes that hold files in Acorn's cassette format. Functions that return a string give null,
// or what is wrong.
#pragma once

#include "image/member.h"

enum { UEF_LONGEST_NAME = 10, UEF_LARGEST = 16 << 20, UEF_MOST_FILES = 4096 };

typedef struct {
    Slice bytes;        // unzipped
    const char *origin; // the text that says what made it
    Members files;      // each spans the chunks from its first block to its last
    size_t unread;      // bytes of data outside any file, as a custom loader's would be
} Tape;

// Whether it starts as a UEF file does. A zipped one does not.
bool uef_has_header(Slice image);
// Takes a gzipped image too. Checks every block's CRCs.
const char *uef_read(Arena *arena, Slice image, Tape *tape);

void uef_start(Buffer *image, const char *origin);
// The file with its leader, and the silence after it, which is longer at the end of a tape.
const char *uef_append(Buffer *image, const Member *file, bool is_last);
// Only the chunks that a Tape's file spans, to take the place of another's.
const char *uef_write_blocks(Buffer *image, const Member *file);
