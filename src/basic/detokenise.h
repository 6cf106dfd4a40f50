// Turns a tokenised BBC BASIC program back into a listing.
#pragma once

#include "base/buffer.h"

// The length of the program that starts the bytes, with its end mark. 0 if there is none.
size_t basic_program_size(Slice bytes);
// Whether the bytes begin as a program does, even if it is damaged further on.
bool basic_looks_tokenised(Slice bytes);

// `program` must be whole. If `offsets` is not null, it gets for each byte of the program the
// offset in `out` of the text that stands for it.
void basic_list(Slice program, Buffer *out, uint32_t *offsets);
// Part of a line.
void basic_list_text(Slice text, Buffer *out, uint32_t *offsets);
