#include "gfx/packing.h"

#include <string.h>

// A code below 0x40 is one of these plus a count. With a count of 0, it stands for itself.
enum { ZEROS = 0x00, ONES = 0x10, REPEAT = 0x20, LITERALS = 0x30, END_OF_STREAM = 0x3F };
enum { COUNT_MASK = 0x0F, LONGEST_RUN = 15, MOST_LITERALS = 14 };

static bool stands_for_itself(unsigned code)
{
    return code > END_OF_STREAM || (code & COUNT_MASK) == 0;
}

// The best way to pack everything from some position to the end.
typedef struct {
    uint32_t size;
    uint8_t code;
    uint8_t repeated;
} Plan;

static void consider(Plan *plan, unsigned code, unsigned repeated, unsigned cost, unsigned covered)
{
    uint32_t size = cost + plan[covered].size;
    if (size < plan->size)
        *plan = (Plan){size, (uint8_t)code, (uint8_t)repeated};
}

static unsigned loose_bits(Slice loose, size_t at)
{
    return at < loose.size ? slice_bytes(loose)[at] : 0;
}

// A run goes on until some bit has to be both 1 and 0.
static void consider_runs(Plan *plan, Slice data, Slice loose, size_t at)
{
    unsigned ones = 0;
    unsigned zeros = 0;
    for (unsigned count = 1; count <= LONGEST_RUN && at < data.size; count++, at++) {
        ones |= slice_bytes(data)[at] & ~loose_bits(loose, at);
        zeros |= ~(slice_bytes(data)[at] | loose_bits(loose, at)) & 0xFF;
        if (ones & zeros)
            return;
        unsigned kind = !ones ? ZEROS : !zeros ? ONES : REPEAT;
        consider(plan, kind + count, ones, kind == REPEAT ? 2 : 1, count);
    }
}

// Works backwards, so that each position can choose among plans that are already the best.
static const Plan *make_plans(Arena *arena, Slice data, Slice loose)
{
    Plan *plans = NEW_ARRAY(arena, Plan, data.size + 1);
    for (size_t at = data.size; at-- > 0;) {
        Plan *plan = &plans[at];
        plan->size = UINT32_MAX;
        unsigned least = slice_bytes(data)[at] & ~loose_bits(loose, at);
        unsigned byte = stands_for_itself(least) ? least : least | loose_bits(loose, at);
        if (stands_for_itself(byte))
            consider(plan, byte, 0, 1, 1);
        consider_runs(plan, data, loose, at);
        for (unsigned count = 2; count <= MIN(data.size - at, MOST_LITERALS); count++)
            consider(plan, LITERALS + count, 0, 1 + count, count);
    }
    return plans;
}

void pack_stream(Buffer *out, Slice data, Slice loose)
{
    const Plan *plans = make_plans(out->arena, data, loose);
    for (size_t at = 0; at < data.size;) {
        unsigned code = plans[at].code;
        size_t count = code & COUNT_MASK;
        buffer_byte(out, code);
        if (stands_for_itself(code))
            count = 1;
        else if (code > LITERALS)
            buffer_add(out, slice_part(data, at, count));
        else if (code > REPEAT)
            buffer_byte(out, plans[at].repeated);
        at += count;
    }
    buffer_byte(out, END_OF_STREAM);
}

bool unpack_stream(Buffer *out, Reader *input)
{
    for (;;) {
        uint8_t code = (uint8_t)reader_number(input, 1);
        size_t count = code & COUNT_MASK;
        if (input->overrun || code == END_OF_STREAM)
            return !input->overrun;
        if (stands_for_itself(code))
            buffer_byte(out, code);
        else if (code > LITERALS)
            buffer_add(out, reader_take(input, count));
        else if (code > REPEAT)
            memset(buffer_extend(out, count), (int)reader_number(input, 1), count);
        else
            memset(buffer_extend(out, count), code > ONES ? 0xFF : 0x00, count);
    }
}
