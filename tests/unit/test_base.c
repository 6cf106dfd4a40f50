#include "support.h"

#include "base/hash.h"
#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "base/table.h"

START_TEST(line_ends_and_marks_are_normalised)
{
    Slice plain = text_normalise(arena, SLICE("\xEF\xBB\xBF"
                                              "a\r\nb\rc\n\r\rd\r\x1A"));
    assert_slices_equal(plain, SLICE("a\nb\nc\n\n\nd\n"));
    ck_assert_int_eq(plain.data[plain.size], 0);
}

START_TEST(paths_have_one_spelling)
{
    static const char *const cases[][2] = {
        {"./a//b/../c/", "a/c"}, {"a/..", "."}, {"../a/../../b", "../../b"}, {"/a/./b", "/a/b"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert_str_eq(path_clean(arena, cases[i][0]), cases[i][1]);
    ck_assert_str_eq(path_folder(arena, "/a"), "/");
    ck_assert_str_eq(path_stem(arena, "a.b/c.d.e"), "c.d");
    ck_assert(!path_is_inside("../a") && !path_is_inside("/a") && path_is_inside("..a"));
}

START_TEST(a_table_finds_what_it_was_given)
{
    Table table = {0};
    Strings keys = {0};
    for (unsigned i = 0; i < 5000; i++) {
        char *key = text_format(arena, "%u-%u", random_below(1000), i);
        table_entry(arena, &table, slice_of(key))->value = key;
        vec_push(arena, &keys, key);
    }
    vec_each (key, &keys)
        ck_assert_ptr_eq(table_get(&table, slice_of(*key)), *key);
    ck_assert_ptr_null(table_get(&table, SLICE("absent")));
}

START_TEST(the_closest_spelling_is_suggested)
{
    Suggestion suggestion = {.word = "nstc"};
    suggestion_offer(&suggestion, "pal");
    ck_assert_ptr_null(suggestion.best);
    suggestion_offer(&suggestion, "ntsc");
    ck_assert_str_eq(suggestion.best, "ntsc");
}

START_TEST(checksums_match_their_standards)
{
    ck_assert_uint_eq(hash_crc32(SLICE("123456789")), 0xCBF43926);
    assert_contains(hash_sha256(arena, SLICE("abc")), "ba7816bf8f01cfea414140de5dae2223b00361a3");
}

START_TEST(a_file_hashes_as_its_contents_do)
{
    const char *path = path_join(arena, temporary_folder(), "file");
    Slice contents = random_bytes(random_below(3) * 65536 + random_below(300) * (uint32_t)_i);
    Hash hash;
    ck_assert_int_eq(os_replace_file(arena, path, contents), 0);
    ck_assert_int_eq(hash_file(path, &hash), 0);
    ck_assert(hash_equal(hash, hash_bytes(contents)));
    ck_assert(os_file_holds(path, contents));
    ck_assert(!os_file_holds(path, (Slice){contents.data, contents.size + 1}));
}

START_TEST(options_are_parsed_or_refused)
{
    const char *words[] = {"a", "--out=x", "-v", "--", "-b"};
    const char *out = NULL;
    bool verbose = false;
    const Option options[] = {{"--out", .value = &out}, {"-v", .flag = &verbose}, {0}};
    Strings operands = {0};
    ck_assert(options_parse(&diagnostics, STRINGS(words), options, &operands));
    ck_assert(verbose);
    ck_assert_str_eq(out, "x");
    ck_assert_str_eq(strings_join(arena, operands, " "), "a -b");

    const char *wrong[] = {"--uot"};
    ck_assert(!options_parse(&diagnostics, STRINGS(wrong), options, &operands));
    assert_contains(diagnostics.list.items[0].message, "did you mean '--out'");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, line_ends_and_marks_are_normalised);
    tcase_add_test(tests, paths_have_one_spelling);
    tcase_add_test(tests, a_table_finds_what_it_was_given);
    tcase_add_test(tests, the_closest_spelling_is_suggested);
    tcase_add_test(tests, checksums_match_their_standards);
    tcase_add_loop_test(tests, a_file_hashes_as_its_contents_do, 0, 8);
    tcase_add_test(tests, options_are_parsed_or_refused);
}
