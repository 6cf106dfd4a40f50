// Recognises the command lines that need no shell: words, quotes and one redirection of output.
#pragma once

#include "plan/plan.h"

// Leaves `words` empty for any other line. Each ${NAME} among the settings becomes its value, as
// plain text, which is split at spaces unless it is in double quotes.
Step shell_parse(Arena *arena, const char *line, Strings settings);
// A word as a shell must be given it.
const char *shell_quote(Arena *arena, const char *word);
// A command line that gives these words.
const char *shell_join(Arena *arena, Strings words);
