// NES Elite's run-length packing. docs/graphics.md lists the codes.
#pragma once

#include "base/buffer.h"

// Appends the shortest stream that there is for the data. A bit that is set in `loose`, which may
// be empty, is one that can unpack as either 0 or 1.
void pack_stream(Buffer *out, Slice data, Slice loose);
// Appends one stream's data. False if the input ends before the stream does.
bool unpack_stream(Buffer *out, Reader *input);
