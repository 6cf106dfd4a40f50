// Turns a BBC BASIC listing into the program that BASIC II would hold after it was typed in.
#pragma once

#include "base/diagnostics.h"

bool basic_tokenise(const char *path, Slice listing, Slice *program, Diagnostics *diagnostics);
