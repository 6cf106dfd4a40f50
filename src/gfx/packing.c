#include "gfx/packing.h"

#include <string.h>

// A code below 0x40 is one of these plus a count. With a count of 0, it stands for itself.
enum { ZEROS = 0x00, ONES = 0x10, REPEAT = 0x20, LITERALS = 0x30, END_OF_STREAM = 0x3F };
enum { COUNT_MASK = 0x0F, LONGEST_RUN = 15, MOST_LITERALS = 14 };

static bool stands_for_itself(uint8_t code)
{
    return code > END_OF_STREAM || (code & COUNT_MASK) == 0;
}

// The best way to pack everything from some position to the end.
typedef struct {
    uint32_t size;
    uint8_t first_code;
} Plan;

static void consider(Plan *plan, unsigned code, unsigned code_size, unsigned covered)
{
    uint32_t size = code_size + plan[covered].size;
    if (size < plan->size)
        *plan = (Plan){size, (uint8_t)code};
}

// Works backwards, so that each position can choose among plans that are already the best.
static const Plan *make_plans(Arena *arena, const uint8_t *data, size_t size)
{
    Plan *plans = NEW_ARRAY(arena, Plan, size + 1);
    unsigned run = 0;
    for (size_t at = size; at-- > 0;) {
        Plan *plan = &plans[at];
        uint8_t byte = data[at];
        run = run && byte == data[at + 1] ? MIN(run + 1, LONGEST_RUN) : 1;

        plan->size = UINT32_MAX;
        if (stands_for_itself(byte))
            consider(plan, byte, 1, 1);
        unsigned kind = byte == 0x00 ? ZEROS : byte == 0xFF ? ONES : REPEAT;
        for (unsigned count = run; count > 0; count--)
            consider(plan, kind + count, kind == REPEAT ? 2 : 1, count);
        for (unsigned count = 2; count <= MIN(size - at, MOST_LITERALS); count++)
            consider(plan, LITERALS + count, 1 + count, count);
    }
    return plans;
}

void pack_stream(Buffer *out, Slice data)
{
    const uint8_t *bytes = slice_bytes(data);
    const Plan *plans = make_plans(out->arena, bytes, data.size);
    for (size_t at = 0; at < data.size;) {
        uint8_t code = plans[at].first_code;
        size_t count = code & COUNT_MASK;
        buffer_byte(out, code);
        if (stands_for_itself(code))
            count = 1;
        else if (code > LITERALS)
            buffer_add(out, slice_part(data, at, count));
        else if (code > REPEAT)
            buffer_byte(out, bytes[at]);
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
