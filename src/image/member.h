// A file on a disc or tape, or a part of a cartridge, in the form that all formats share.
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *name; // "$.NAME" on a disc; "header", "trainer", "prg0" or "chr0" in a cartridge
    uint32_t load;    // FFFFxxxx is in the I/O processor
    uint32_t exec;
    Slice contents;
    bool locked;
    unsigned side; // 1 for drive 2 of a double-sided disc
    // Where it lies in its side of the disc, its tape once unzipped, or its cartridge
    size_t start;
    size_t end;
} Member;

typedef VEC(Member) Members;

// The name without the default directory, "$.".
static inline const char *short_name(const char *name)
{
    return text_starts(name, "$.") && name[2] && name[3] != '.' ? name + 2 : name;
}
