// Finds where a change's hunks belong in a file, and applies them.
#pragma once

#include "patch/diff.h"

// `path` and `patch_name` are for messages. A zero byte follows the result.
bool hunks_apply(Diagnostics *diagnostics, const char *patch_name, const Change *change,
                 const char *path, Slice *contents);
