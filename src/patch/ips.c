#include "patch/ips.h"

#include <string.h>

#define MAGIC SLICE("PATCH")

enum {
    END_MARK = 0x454F46, // "EOF", where a record's offset would be
    LONGEST_RECORD = 0xFFFF,
    RECORD_HEADER = 5,
    RUN_RECORD = 8,
    // Runs let a small patch write without end.
    MOST_BYTES_WRITTEN = 1 << 30,
};

bool ips_has_header(Slice patch)
{
    return slice_starts(patch, MAGIC);
}

// Making

static void write_big_endian(Buffer *patch, size_t value, unsigned width)
{
    while (width--)
        buffer_byte(patch, value >> width * 8 & 0xFF);
}

static void write_records(Buffer *patch, Slice target, size_t at, size_t end, bool is_run)
{
    while (at < end) {
        // A record cannot start at the end mark, so two plain bytes step over it.
        bool straddles = at == END_MARK;
        at -= straddles;
        size_t size = straddles ? 2 : MIN(end - at, (size_t)LONGEST_RECORD);
        bool repeats = is_run && !straddles;
        write_big_endian(patch, at, 3);
        if (repeats)
            write_big_endian(patch, 0, 2);
        write_big_endian(patch, size, 2);
        buffer_add(patch, slice_part(target, at, repeats ? 1 : size));
        at += size;
    }
}

// Takes out the runs that pay for their own record, and for the one that they interrupt.
static void write_stretch(Buffer *patch, Slice target, size_t start, size_t end)
{
    size_t plain = start;
    for (size_t at = start, run_end; at < end; at = run_end) {
        for (run_end = at + 1; run_end < end && target.data[run_end] == target.data[at];)
            run_end++;
        size_t neighbours = (size_t)(at > plain) + (run_end < end);
        if (run_end - at + RECORD_HEADER <= RUN_RECORD + neighbours * RECORD_HEADER)
            continue;
        write_records(patch, target, plain, at, false);
        write_records(patch, target, at, run_end, true);
        plain = run_end;
    }
    write_records(patch, target, plain, end, false);
}

static bool differs(Slice source, Slice target, size_t at)
{
    return at >= source.size || source.data[at] != target.data[at];
}

Slice ips_make(Arena *arena, Slice source, Slice target)
{
    Buffer patch = buffer_new(arena);
    buffer_add(&patch, MAGIC);
    for (size_t start = 0; start < target.size; start++) {
        if (!differs(source, target, start))
            continue;
        // A few unchanged bytes cost less than a new record.
        size_t end = start + 1;
        for (size_t at = end; at < MIN(target.size, end + RECORD_HEADER + 1); at++)
            if (differs(source, target, at))
                end = at + 1;
        write_stretch(&patch, target, start, end);
        start = end;
    }
    write_big_endian(&patch, END_MARK, 3);
    if (target.size < source.size)
        write_big_endian(&patch, target.size, 3);
    return buffer_slice(&patch);
}

// Applying

static size_t read_big_endian(Reader *reader, unsigned width)
{
    size_t value = 0;
    while (width--)
        value = value << 8 | reader_number(reader, 1);
    return value;
}

const char *ips_apply(Arena *arena, Slice patch, Slice source, Slice *target)
{
    if (!ips_has_header(patch))
        return "the patch does not start with PATCH";
    Reader reader = {slice_part(patch, MAGIC.size, SIZE_MAX)};
    Buffer result = buffer_new(arena);
    buffer_add(&result, source);
    size_t written = 0;
    for (size_t at; (at = read_big_endian(&reader, 3)) != END_MARK;) {
        size_t size = read_big_endian(&reader, 2);
        bool is_run = !size;
        size = is_run ? read_big_endian(&reader, 2) : size;
        Slice data = reader_take(&reader, is_run ? 1 : size);
        if (reader.overrun)
            return "the patch is cut short";
        if ((written += size) > MOST_BYTES_WRITTEN)
            return "the patch writes more than 1 GiB";
        buffer_extend(&result, at + size - MIN(at + size, result.size));
        if (is_run)
            memset(result.data + at, data.data[0], size);
        else
            memcpy(result.data + at, data.data, size);
    }
    if (reader.rest.size == 3) {
        size_t size = read_big_endian(&reader, 3);
        result.size = MIN(result.size, size);
        result.data[result.size] = '\0';
    }
    *target = buffer_slice(&result);
    return reader.rest.size ? "the patch goes on after its end mark" : NULL;
}
