// "lave build --watch".
#pragma once

#include "cli/build_all.h"

// Builds whenever an input changes, until interrupted. After each good build, starts `command`, if
// there is one, in place of its last run.
Status watch(const BuildArguments *arguments, const char *command);
