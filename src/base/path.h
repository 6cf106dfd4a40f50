// Paths as text. Nothing here looks at the file system.
#pragma once

#include "base/text.h"

// `path` as seen from `folder`: unchanged if it is absolute or the folder is ".".
const char *path_join(Arena *arena, const char *folder, const char *path);
// One spelling for each path: no "." parts, no doubled slashes, and ".." only at the start.
const char *path_clean(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_folder(Arena *arena, const char *path);
// The last part without its extension.
const char *path_stem(Arena *arena, const char *path);
// `extension` includes its dot. Case is ignored.
bool path_has_extension(const char *path, const char *extension);
// Whether a clean path stays below the folder that it is relative to.
bool path_is_inside(const char *path);
