// Lists of NAME=VALUE.
#pragma once

#include "base/text.h"

// Whether a command-line word is a setting and not a path.
bool is_setting(const char *word);
const char *setting_name(Arena *arena, const char *setting);
const char *setting_value(const char *setting);
// The last value given for the name, or null.
const char *settings_get(Strings settings, const char *name);
// New lists; the originals are unchanged.
Strings settings_without(Arena *arena, Strings settings, const char *name);
Strings settings_with(Arena *arena, Strings settings, const char *name, const char *value);
