// A program's text output, in the forms that BeebAsm writes and that users' scripts read.
#pragma once

#include "program/program.h"

// Whether listing_write needs the opcodes.
bool listing_shows_instructions(const Program *program);
// PRINT output, mixed with the statements that are listed.
void listing_write(const Program *program, const Opcodes *opcodes, Buffer *out);
// Top-level labels by address, all labels by path in source order, or both.
void listing_write_labels(const Program *program, bool global, bool all, Buffer *out);
