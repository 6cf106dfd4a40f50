#include "support.h"

#include "base/os.h"

#include <stdlib.h>

Arena *arena;
Diagnostics diagnostics;

static uint64_t random_state;
static WorkFolder folder;

void random_start(uint64_t seed)
{
    random_state = seed;
}

// SplitMix64
uint32_t random_below(uint32_t limit)
{
    uint64_t z = random_state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((z ^ z >> 31) % limit);
}

Slice random_bytes(size_t size)
{
    char *bytes = arena_alloc(arena, size + 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)random_below(256);
    return (Slice){bytes, size};
}

const char *temporary_folder(void)
{
    if (!folder.path)
        ck_assert_int_eq(os_work_folder_open(arena, &folder), 0);
    return folder.path;
}

static void set_up(void)
{
    arena = arena_new();
    diagnostics = (Diagnostics){.arena = arena};
    random_start(1);
}

static void tear_down(void)
{
    if (folder.path)
        os_work_folder_close(&folder);
    arena_free(arena);
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc ? argv[0] : "lave");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
