#include "support.h"

#include "base/os.h"
#include "build/script_text.h"
#include "plan/make.h"
#include "plan/shell.h"

static const char *random_text(const char *const *parts, size_t count)
{
    Buffer text = buffer_new(arena);
    for (uint32_t i = random_below(8); i--;)
        buffer_text(&text, parts[random_below((uint32_t)count)]);
    return buffer_slice(&text).data;
}

// Whatever lave takes for a simple command, the shell splits into the same words.
START_TEST(simple_commands_split_as_the_shell_splits_them)
{
    static const char *const parts[] = {"a",     "b c", " ", "'",  "\"",   "\\", "$.",
                                        "${v}",  "$v",  "#", "=",  "\\\n", "*",  ";",
                                        "'x y'", "''",  "é", "\t", "~",    "}"};
    const char *settings[] = {"v= p  q"};
    unsigned simple = 0;
    for (int i = 0; i < 300; i++) {
        const char *line =
            text_format(arena, "printf '[%%s]' x %s", random_text(parts, COUNT(parts)));
        Step step = shell_parse(arena, line, STRINGS(settings));
        if (!step.words.count)
            continue;
        const char *words[] = {"/bin/sh", "-c", line};
        Outcome outcome;
        Command command = {STRINGS(words),
                           .environment = os_environment_with(arena, STRINGS(settings))};
        ck_assert_int_eq(os_run(arena, command, &outcome), 0);
        const char *ours =
            text_format(arena, "[%s]", strings_join(arena, strings_from(step.words, 2), "]["));
        ck_assert_msg(text_equal(ours, outcome.output.data), "%s gives %s, not %s", line,
                      outcome.output.data, ours);
        simple++;
    }
    ck_assert_uint_gt(simple, 60);
}

START_TEST(quoted_words_come_back_unchanged)
{
    static const char *const parts[] = {"a", " ", "'", "\"", "\\", "$", "\n", "#", ">", "`", "-"};
    for (int i = 0; i < 500; i++) {
        const char *words[] = {"x", random_text(parts, COUNT(parts))};
        Step step = shell_parse(arena, shell_join(arena, STRINGS(words)), (Strings){0});
        ck_assert_uint_eq(step.words.count, 2);
        ck_assert_str_eq(step.words.items[1], words[1]);
    }
}

START_TEST(a_dry_run_becomes_steps)
{
    Plan plan = {0};
    make_read_commands(arena, "Makefile",
                       SLICE("Makefile:7: target 'all' does not exist\n"
                             "tool a \\\n  b >> log\n"
                             "python x/crc32.py refs//pal out\n"
                             "Makefile:12: update target 'disk' due to: all\n"
                             "a | b\n"),
                       &plan);
    ck_assert_uint_eq(plan.steps.count, 2);
    const Step *steps = plan.steps.items;
    ck_assert_str_eq(strings_join(arena, steps[0].words, ","), "tool,a,b");
    ck_assert(steps[0].appends && text_equal(steps[0].redirect, "log") &&
              !steps[0].after_comparison);
    ck_assert(!steps[1].words.count && steps[1].after_comparison && steps[1].at.line == 12);
    ck_assert_str_eq(plan.references, "refs/pal");
}

START_TEST(constants_are_found_in_code_alone)
{
    const Script *script = script_read(arena, "s.py",
                                       SLICE("a = 0x10 + 2  # LABEL\r\n"
                                             "s = '''\nb = 1\n''' ; t = \"#\\\"\"\n"
                                             "# c = 3\n"
                                             "d = data[0x28] + 0x30\n"
                                             "e = a + 1\n"));
    ck_assert_uint_eq(script->constants.count, 2);
    const Constant *found = script->constants.items;
    ck_assert(text_equal(found[0].name, "a") && found[0].value == 18);
    assert_slices_equal(found[0].comment, SLICE("LABEL"));
    ck_assert(found[1].is_literal && found[1].value == 0x28 && found[1].at.line == 6);
    assert_contains(script_instrument(arena, script, (Entries){0}).data,
                    "a = _lave_constant(0)  # LABEL\n");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, simple_commands_split_as_the_shell_splits_them);
    tcase_add_test(tests, quoted_words_come_back_unchanged);
    tcase_add_test(tests, a_dry_run_becomes_steps);
    tcase_add_test(tests, constants_are_found_in_code_alone);
}
