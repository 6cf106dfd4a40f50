// Stored graphics to PNG and back. Both leave what they write in `files`.
#pragma once

#include "gfx/art.h"

bool convert_to_png(Files *files, const Storage *storage, const char *png_path);
// The picture sets the size. Data inside a file is left alone if it already shows the picture.
bool convert_from_png(Files *files, Storage storage, const char *png_path);
