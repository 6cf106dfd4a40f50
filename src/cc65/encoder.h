// The back end: turns cells into bytes with ca65 and ld65, in the background.
//
// Starting the tools costs as much as assembling two thousand instructions, and ca65 slows down on
// long modules. So small files share a module, and large ones are split over several that run side
// by side. Any thread may use an encoder.
#pragma once

#include "cache/cache.h"
#include "cc65/toolchain.h"

typedef struct Encoder Encoder;
typedef struct Encoding Encoding;

Encoder *encoder_new(const Toolchain *toolchain, const Cache *cache);
// Waits for the modules in progress, and frees every result.
void encoder_free(Encoder *encoder);

// Queues the run. The cells are copied.
Encoding *encoder_submit(Encoder *encoder, CellRun run);

static inline Encoding *encoder_submit_range(Encoder *encoder, const SavedRange *range)
{
    return encoder_submit(encoder, (CellRun){range->cells, range->size, range->start});
}

// Starts on the queue if there is enough in it to be worth a module.
void encoder_start(Encoder *encoder);
// Starts on all of the queue.
void encoder_flush(Encoder *encoder);
// A zero byte follows the bytes.
bool encoder_wait(Encoder *encoder, Encoding *encoding, Slice *bytes, Diagnostics *diagnostics);

// Asks ca65 for the opcode of every form. Null after an error.
const Opcodes *encoder_opcodes(Encoder *encoder, Diagnostics *diagnostics);
// Lets that question share a module with whatever is queued next.
void encoder_expect_opcodes(Encoder *encoder);
