#include "support.h"

#include "base/path.h"
#include "image/edit.h"
#include "image/inf.h"

#include <string.h>

START_TEST(sidecars_are_read_as_other_tools_write_them)
{
    static const struct {
        const char *text;
        Member file;
    } cases[] = {
        {"$.ELITEC  000000 000000 003AE8\n", {"$.ELITEC"}},
        {"$.A FF1900 FF8023 L", {"$.A", 0xFFFF1900, 0xFFFF8023, .locked = true}},
        {"A\t1900\t8023\t100\tLOCKED CRC=1234\r", {"A", 0x1900, 0x8023, .locked = true}},
        {"A &1900 0x8023 100 19\r\nmore", {"A", 0x1900, 0x8023, .locked = true}},
        {"A 1 2 100 LWR/r", {"A", 1, 2, .locked = true}},
        {"TAPE Game 1 2 NEXT L", {"Game", 1, 2}},
        {"TAPE 1 2 CRC=FFFF", {"TAPE", 1, 2}},
        {"\"a b%22\" 1 2 0 00", {"a b\"", 1, 2}},
        {"50%25 1 2", {"50%25", 1, 2}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Member file;
        ck_assert_pstr_eq(inf_read(arena, slice_of(cases[i].text), &file), NULL);
        ck_assert_str_eq(file.name, cases[i].file.name);
        ck_assert(file.load == cases[i].file.load && file.exec == cases[i].file.exec);
        ck_assert_msg(file.locked == cases[i].file.locked, "%s", cases[i].text);
    }
    Member file;
    ck_assert(inf_read(arena, SLICE(""), &file) && inf_read(arena, SLICE("A 1 123456789"), &file));
}

START_TEST(any_name_survives_the_host)
{
    static const char alphabet[] = "./\\% \"$2Fainf-\t\xA3";
    for (int round = 0; round < 5000; round++) {
        char name[11] = {0};
        for (size_t i = 1 + random_below(10); i--;)
            name[i] = alphabet[random_below(sizeof alphabet - 1)];
        const char *host = inf_host_name(arena, name);
        ck_assert(!strpbrk(host, "/\\") && host[0] != '.' && !path_has_extension(host, ".inf"));
        ck_assert_str_eq(inf_unescape(arena, slice_of(host)), short_name(name));
        Member file;
        ck_assert(!inf_read(arena, inf_write(arena, &(Member){name}), &file));
        ck_assert_str_eq(file.name, name);
    }
}

static const Member *find(const Container *image, const Member *wanted)
{
    vec_each (member, &image->members)
        if (member_is_named(member, wanted->name, wanted->side))
            return member;
    return NULL;
}

// Files are put, replaced and removed at random, until a 40-track disc is often full.
START_TEST(an_edited_image_holds_what_it_was_given)
{
    enum { FILES = 20 };
    static const ContainerKind kinds[] = {CONTAINER_SSD, CONTAINER_DSD, CONTAINER_UEF};
    random_start((uint64_t)_i);
    Container image = {kinds[_i % 3], .volumes = {{"", .sectors = 400}}};
    const Member *culprit;
    ck_assert(!container_build(arena, &image, &culprit));
    ck_assert(!container_read_as(arena, image.kind, image.bytes, &image));
    Member files[FILES] = {0};
    size_t count = 0;
    for (int round = 0; round < 80; round++) {
        unsigned n = random_below(FILES);
        Member file = {text_format(arena, "F%u", n),
                       random_below(0x30000),
                       0xFFFF0000 | n,
                       random_bytes(random_below(4) * random_below(9000)),
                       n % 3 == 0,
                       image.kind == CONTAINER_DSD ? n % 2 : 0};
        const Member *old = find(&image, &file);
        if (old && random_below(2)) {
            ck_assert_pstr_eq(container_remove(arena, &image, old), NULL);
            files[n].name = NULL;
            count--;
        } else if (!container_put(arena, &image, old, &file)) {
            files[n] = file;
            count += !old;
        }
        ck_assert_uint_eq(image.members.count, count);
        for (const Member *kept = files; kept < files + FILES; kept++) {
            const Member *found = kept->name ? find(&image, kept) : kept;
            ck_assert(found && found->load == kept->load && found->exec == kept->exec &&
                      found->locked == kept->locked &&
                      slice_equal(found->contents, kept->contents));
        }
    }
    ck_assert_uint_gt(count, 4);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sidecars_are_read_as_other_tools_write_them);
    tcase_add_test(tests, any_name_survives_the_host);
    tcase_add_loop_test(tests, an_edited_image_holds_what_it_was_given, 0, 9);
}
