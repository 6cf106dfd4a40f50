#include "patch/bps.h"

#include "base/hash.h"
#include "patch/matcher.h"

#include <string.h>

#define MAGIC SLICE("BPS1")

enum { FOOTER = 12, LAST_BYTE = 0x80 };

typedef enum { SOURCE_READ, TARGET_READ, SOURCE_COPY, TARGET_COPY } Action;

bool bps_has_header(Slice patch)
{
    return slice_starts(patch, MAGIC);
}

// Making

typedef struct {
    Action action;
    size_t from;
    size_t size;
    int64_t saving; // in bytes of patch, against spelling the bytes out
} Copy;

typedef struct {
    Slice source;
    Slice target;
    Matcher *in_source;
    Matcher *in_target;
    size_t cursors[TARGET_COPY + 1]; // where each kind of copy last ended
    size_t resumed;                  // where in the target the last source copy ended
    size_t written;                  // how much of the target the patch covers
    Buffer patch;
} Maker;

static void write_number(Buffer *patch, uint64_t number)
{
    for (; number >= LAST_BYTE; number = (number >> 7) - 1)
        buffer_byte(patch, number & 0x7F);
    buffer_byte(patch, (unsigned)number | LAST_BYTE);
}

static int64_t number_size(uint64_t number)
{
    int64_t size = 1;
    for (; number >= LAST_BYTE; number = (number >> 7) - 1)
        size++;
    return size;
}

static uint64_t action_number(Action action, size_t size)
{
    return (size - 1) << 2 | action;
}

static uint64_t move_number(size_t cursor, size_t to)
{
    return to >= cursor ? (to - cursor) << 1 : (cursor - to) << 1 | 1;
}

static Slice origin_of(const Maker *maker, Action action)
{
    return action == TARGET_COPY ? maker->target : maker->source;
}

static void consider(const Maker *maker, size_t at, Action action, size_t from, Copy *best)
{
    size_t size = common_prefix(slice_part(origin_of(maker, action), from, SIZE_MAX),
                                slice_part(maker->target, at, SIZE_MAX));
    if ((int64_t)size <= best->saving)
        return;
    int64_t saving = (int64_t)size - number_size(action_number(action, size));
    if (action != SOURCE_READ)
        saving -= number_size(move_number(maker->cursors[action], from));
    if (saving > best->saving)
        *best = (Copy){action, from, size, saving};
}

static void consider_matches(const Maker *maker, size_t at, Action action, Copy *best)
{
    enum { LONG_ENOUGH = 256 };
    if (best->size >= LONG_ENOUGH)
        return;
    size_t places[MATCHER_MOST_PLACES];
    size_t count = matcher_find(action == SOURCE_COPY ? maker->in_source : maker->in_target,
                                slice_part(maker->target, at, SIZE_MAX), places);
    for (size_t i = 0; i < count; i++)
        consider(maker, at, action, places[i], best);
}

static Copy best_copy(const Maker *maker, size_t at)
{
    Copy best = {0};
    consider(maker, at, SOURCE_READ, at, &best);
    // Code that has moved matches again after each operand that has changed.
    consider(maker, at, SOURCE_COPY, maker->cursors[SOURCE_COPY] + at - maker->resumed, &best);
    if (at)
        consider(maker, at, TARGET_COPY, at - 1, &best);
    consider_matches(maker, at, SOURCE_COPY, &best);
    consider_matches(maker, at, TARGET_COPY, &best);
    return best;
}

static void write_literals(Maker *maker, size_t end)
{
    if (end == maker->written)
        return;
    write_number(&maker->patch, action_number(TARGET_READ, end - maker->written));
    buffer_add(&maker->patch, slice_part(maker->target, maker->written, end - maker->written));
}

static void write_copy(Maker *maker, size_t at, Copy copy)
{
    // A large file is indexed sparsely, so a match may be found after its start.
    const char *origin = origin_of(maker, copy.action).data;
    for (; at > maker->written && copy.from && origin[copy.from - 1] == maker->target.data[at - 1];
         at--) {
        copy.from--;
        copy.size++;
    }
    write_literals(maker, at);
    write_number(&maker->patch, action_number(copy.action, copy.size));
    if (copy.action != SOURCE_READ)
        write_number(&maker->patch, move_number(maker->cursors[copy.action], copy.from));
    maker->cursors[copy.action] = copy.from + copy.size;
    maker->written = at + copy.size;
    if (copy.action == SOURCE_COPY)
        maker->resumed = maker->written;
}

static void write_actions(Maker *maker)
{
    for (size_t at = 0; at < maker->target.size;) {
        matcher_index(maker->in_target, at);
        Copy copy = best_copy(maker, at);
        // A copy among literals costs a byte more, to start them again.
        if (copy.saving <= (at > maker->written) ||
            best_copy(maker, at + 1).saving > copy.saving + 1) {
            // Hurries through data that is new. Odd steps cannot keep missing a sparse index.
            at += (at - maker->written) >> 12 | 1;
            continue;
        }
        write_copy(maker, at, copy);
        at = maker->written;
    }
    write_literals(maker, maker->target.size);
}

Slice bps_make(Arena *arena, Slice source, Slice target)
{
    Arena *scratch = arena_new();
    Maker maker = {source, target, matcher_new(scratch, source), matcher_new(scratch, target),
                   .patch = buffer_new(arena)};
    matcher_index(maker.in_source, source.size);
    Buffer *patch = &maker.patch;
    buffer_add(patch, MAGIC);
    write_number(patch, source.size);
    write_number(patch, target.size);
    write_number(patch, 0); // no metadata
    write_actions(&maker);
    buffer_number(patch, hash_crc32(source), 4);
    buffer_number(patch, hash_crc32(target), 4);
    buffer_number(patch, hash_crc32(buffer_slice(patch)), 4);
    arena_free(scratch);
    return buffer_slice(patch);
}

// Applying

static uint64_t read_number(Reader *reader)
{
    enum { MOST_BITS = 56 };
    uint64_t number = 0;
    for (unsigned shift = 0; shift < MOST_BITS; shift += 7) {
        uint64_t byte = reader_number(reader, 1);
        number += ((byte & 0x7F) + (shift > 0)) << shift;
        if (byte & LAST_BYTE)
            return number;
    }
    reader->overrun = true;
    return 0;
}

// A cursor that is moved below zero wraps, and so fails the caller's check of its range.
static size_t move_cursor(Reader *reader, size_t *cursor, size_t size)
{
    uint64_t move = read_number(reader);
    size_t from = move & 1 ? *cursor - (move >> 1) : *cursor + (move >> 1);
    *cursor = from + size;
    return from;
}

static bool run_actions(Reader *reader, Slice source, char *target, size_t target_size)
{
    size_t cursors[TARGET_COPY + 1] = {0};
    size_t at = 0;
    while (reader->rest.size) {
        uint64_t number = read_number(reader);
        Action action = number & 3;
        size_t size = (number >> 2) + 1;
        size_t from = action >= SOURCE_COPY ? move_cursor(reader, &cursors[action], size) : at;
        if (reader->overrun || size > target_size - at)
            return false;
        if (action == TARGET_COPY) {
            if (from >= at)
                return false;
            for (size_t i = 0; i < size; i++) // it may overlap what it writes
                target[at + i] = target[from + i];
        } else {
            Slice bytes =
                action == TARGET_READ ? reader_take(reader, size) : slice_part(source, from, size);
            if (bytes.size != size)
                return false;
            memcpy(target + at, bytes.data, size);
        }
        at += size;
    }
    return at == target_size && !reader->overrun;
}

const char *bps_apply(Arena *arena, Slice patch, Slice source, Slice *target)
{
    if (!bps_has_header(patch) || patch.size < MAGIC.size + FOOTER)
        return "the patch is cut short";
    Reader footer = {slice_part(patch, patch.size - FOOTER, FOOTER)};
    uint32_t source_crc = (uint32_t)reader_number(&footer, 4);
    uint32_t target_crc = (uint32_t)reader_number(&footer, 4);
    if (reader_number(&footer, 4) != hash_crc32(slice_part(patch, 0, patch.size - 4)))
        return "the patch is damaged or cut short: it fails its own checksum";

    Reader reader = {slice_part(patch, MAGIC.size, patch.size - MAGIC.size - FOOTER)};
    size_t source_size = read_number(&reader);
    size_t target_size = read_number(&reader);
    reader_take(&reader, read_number(&reader)); // metadata
    uint32_t crc = hash_crc32(source);
    if (source.size != source_size || crc != source_crc) {
        if (source.size == target_size && crc == target_crc)
            return "it is already patched";
        return text_format(arena,
                           "the patch is for a file of %zu bytes with CRC-32 %08x, and this has "
                           "%zu bytes with CRC-32 %08x",
                           source_size, source_crc, source.size, crc);
    }
    if (target_size > BPS_LARGEST_FILE)
        return text_format(arena, "the result would pass %d MiB", BPS_LARGEST_FILE >> 20);

    char *bytes = arena_alloc(arena, target_size + 1);
    *target = (Slice){bytes, target_size};
    if (!run_actions(&reader, source, bytes, target_size))
        return "the patch is malformed: its actions do not fit the files";
    return hash_crc32(*target) == target_crc ? NULL : "the result fails the patch's checksum";
}
