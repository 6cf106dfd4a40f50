#include "support.h"

#include "base/hash.h"
#include "patch/bps.h"
#include "patch/ips.h"

#include <string.h>

// Pieces of the source, moved or in place, among new bytes and runs.
static Slice mutate(Slice source)
{
    Buffer target = buffer_new(arena);
    for (unsigned pieces = random_below(12); pieces--;) {
        size_t size = random_below(1U << random_below(18));
        unsigned kind = random_below(4);
        if (kind == 0)
            buffer_add(&target, random_bytes(size));
        else if (kind == 1)
            memset(buffer_extend(&target, size), (int)random_below(3), size);
        else
            buffer_add(&target,
                       slice_part(source, kind == 2 ? target.size : random_below(5000), size));
    }
    return buffer_slice(&target);
}

static void assert_round_trips(Slice source, Slice target)
{
    Slice result;
    ck_assert_pstr_eq(bps_apply(arena, bps_make(arena, source, target), source, &result), NULL);
    assert_slices_equal(result, target);
    ck_assert_pstr_eq(ips_apply(arena, ips_make(arena, source, target), source, &result), NULL);
    assert_slices_equal(result, target);
}

START_TEST(a_patch_gives_the_target)
{
    random_start((uint64_t)_i);
    Slice source = mutate(random_bytes(20000));
    assert_round_trips(source, mutate(source));
}

START_TEST(moved_blocks_cost_a_few_bytes_each)
{
    Slice source = random_bytes(_i ? 3 << 20 : 60000);
    Buffer target = buffer_new(arena);
    for (size_t i = 0; i < 50; i++)
        buffer_add(&target, slice_part(source, random_below((uint32_t)source.size), 999));
    ck_assert_uint_lt(bps_make(arena, source, buffer_slice(&target)).size, 30 + 50 * 7);
    assert_round_trips(source, buffer_slice(&target));
}

// As a single byte, and as a run.
START_TEST(no_ips_record_starts_at_the_end_mark)
{
    enum { END_MARK = 0x454F46, SIZE = END_MARK + 100 };
    char *target = arena_alloc(arena, SIZE);
    memset(target + END_MARK, 7, _i ? 50 : 1);
    assert_round_trips((Slice){arena_alloc(arena, SIZE), SIZE}, (Slice){target, SIZE});
}

START_TEST(ips_is_read_as_others_write_it)
{
    Slice result;
    ck_assert(
        !ips_apply(arena, SLICE("PATCH\0\0\1\0\2xy\0\0\6\0\0\0\3zEOF"), SLICE("abcd"), &result));
    assert_slices_equal(result, SLICE("axyd\0\0zzz"));
    ck_assert(!ips_apply(arena, SLICE("PATCHEOF\0\0\2"), SLICE("abcd"), &result));
    ck_assert_str_eq(result.data, "ab");
    ck_assert_str_eq(ips_apply(arena, SLICE("PATCH\0\0\1\0\2x"), SLICE(""), &result),
                     "the patch is cut short");
    ck_assert(ips_apply(arena, SLICE("PATCHEOF?"), SLICE(""), &result));
}

static const char *apply_actions(Slice sizes_and_actions, const char *wanted)
{
    Buffer patch = buffer_new(arena);
    buffer_text(&patch, "BPS1\x84");
    buffer_add(&patch, sizes_and_actions);
    buffer_number(&patch, hash_crc32(SLICE("abcd")), 4);
    buffer_number(&patch, hash_crc32(slice_of(wanted)), 4);
    buffer_number(&patch, hash_crc32(buffer_slice(&patch)), 4);
    Slice result;
    const char *problem = bps_apply(arena, buffer_slice(&patch), SLICE("abcd"), &result);
    return problem ? problem : result.data;
}

START_TEST(bps_actions_are_as_specified_and_stay_in_bounds)
{
    // Metadata "m"; source read 1; target read "x"; source copy 2 from +2; target copy 4 from +2.
    ck_assert_str_eq(apply_actions(SLICE("\x88\x81m\x80\x81x\x86\x84\x8F\x84"), "axcdcdcd"),
                     "axcdcdcd");
    const Slice malformed[] = {
        SLICE("\x85\x80\x90"),     // reads past the source
        SLICE("\x81\x80\x84"),     // writes past the target
        SLICE("\x82\x80\x80"),     // stops short
        SLICE("\x81\x80\x82\x83"), // copies from before the source
        SLICE("\x81\x80\x83\x80"), // copies what is not yet written
        SLICE("\x81\x80\1\1\1\1\1\1\1\1\1\1"),
    };
    for (size_t i = 0; i < COUNT(malformed); i++) {
        const char *problem = apply_actions(malformed[i], "");
        assert_contains(problem, "malformed");
    }
    ck_assert_str_eq(apply_actions(SLICE("\0\0\0\0\x80\x80"), ""), "the result would pass 32 MiB");
    ck_assert_str_eq(apply_actions(SLICE("\x81\x80\x80"), "z"),
                     "the result fails the patch's checksum");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_patch_gives_the_target, 0, 60);
    tcase_add_loop_test(tests, moved_blocks_cost_a_few_bytes_each, 0, 2);
    tcase_add_loop_test(tests, no_ips_record_starts_at_the_end_mark, 0, 2);
    tcase_add_test(tests, ips_is_read_as_others_write_it);
    tcase_add_test(tests, bps_actions_are_as_specified_and_stay_in_bounds);
}
