// All printing happens here.
#pragma once

#include "base/diagnostics.h"

// False, after saying so, if the output could not be written.
bool console_print(Slice text);
void console_print_error(Slice text);
// Prints the diagnostics and empties the list.
void console_report(Diagnostics *diagnostics, DiagnosticStyle style);
bool console_has_colour(int descriptor);
// Prints the diagnostics and where to find help.
Status console_usage_error(Diagnostics *diagnostics, const char *command);
