// Turns a BBC BASIC listing into the program that BASIC II would hold after it was typed in.
#pragma once

#include "base/diagnostics.h"

bool basic_tokenise(const char *path, Slice listing, Slice *program, Diagnostics *diagnostics);
// Part of a line, without its number.
void basic_tokenise_text(Slice text, bool at_statement_start, Buffer *out);

// The program in a file that is tokenised, or is a listing as a modern editor saves it.
bool basic_read(const char *path, Slice contents, Slice *program, Diagnostics *diagnostics);
