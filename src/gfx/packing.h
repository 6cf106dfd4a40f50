// NES Elite's run-length packing. docs/graphics.md lists the codes.
#pragma once

#include "base/buffer.h"

// Appends the shortest stream that there is for the data.
void pack_stream(Buffer *out, Slice data);
// Appends one stream's data. False if the input ends before the stream does.
bool unpack_stream(Buffer *out, Reader *input);
