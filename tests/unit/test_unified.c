#include "support.h"

#include "base/table.h"
#include "patch/unified.h"

#define HEADER "--- a/f\n+++ b/f\n"

static Table tree;
static PatchedFiles changed;

static void give(const char *path, const char *contents)
{
    table_entry(arena, &tree, slice_of(path))->value = slice_string(arena, slice_of(contents));
}

static const char *read_tree(void *context, const char *path, Slice *contents)
{
    const char *text = table_get(context, slice_of(path));
    *contents = slice_of(text ? text : "");
    return text ? NULL : "No such file";
}

static bool apply(const char *patch)
{
    return unified_apply(&diagnostics, "mod.patch", slice_of(patch), (FileReader){read_tree, &tree},
                         &changed);
}

static const char *messages(void)
{
    Buffer text = buffer_new(arena);
    diagnostics_render(&diagnostics, (DiagnosticStyle){0}, &text);
    return buffer_slice(&text).data;
}

static const char *result(const char *path)
{
    vec_each (file, &changed)
        if (text_equal(file->path, path))
            return file->removed ? "(removed)" : file->contents.data;
    return "(unchanged)";
}

// The file, the patch and the result.
static const char *const edits[][3] = {
    {"a\nb\nc\n", HEADER "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n"},
    {"x\ny\na\nb\nc\n", HEADER "@@ -1,3 +1,2 @@ .label\n a\n-b\n c\n", "x\ny\na\nc\n"},
    {"a\nb\nc\n", HEADER "@@ -90,3 +90,2 @@\n a\n-b\n c\n", "a\nc\n"},
    {"a\r\nb\r\n", HEADER "@@ -1,2 +1,3 @@\n a\n+n\n b\n", "a\r\nn\r\nb\r\n"},
    {"a\nb\n", "--- a/f\r\n+++ b/f\r\n@@ -1,2 +1,3 @@\r\n a\r\n+n\r\n b\r\n", "a\nn\nb\n"},
    {"a\r\n", HEADER "@@ -1 +1 @@\n-a\r\n+a\n", "a\n"},
    {"\xEF\xBB\xBFx\ny\n", "\xEF\xBB\xBF" HEADER "@@ -1,2 +1,2 @@\n x\n-y\n+z",
     "\xEF\xBB\xBFx\nz\n"},
    {"a", HEADER "@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n", "a\nb\n"},
    {"a\n", HEADER "@@ -1 +1 @@\r\n-a\r\n+b\r\n\\ No newline at end of file\r\n", "b"},
    {"a", HEADER "@@ -1 +1,2 @@\n a\n+b\n", "a\nb\n"},
    {"a\n\nb\n", HEADER "@@ -1,3 +1,2 @@\n a\n\n-b\n", "a\n\n"},
    {"a\nb\n", HEADER "@@ -1,0 +2 @@\n+n\n", "a\nn\nb\n"},
    {"-- x\n", HEADER "@@ -1 +1 @@\n--- x\n+++ y\n", "++ y\n"},
    {"a\n", "Subject: x\n---\n f | 2 +-\n\n" HEADER "@@ -1 +1 @@\n-a\n+b\n-- \n2.39\n", "b\n"},
    {"a\n", "--- f.orig\t2024-01-01\n+++ f\t2024-01-02\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
    {"a\n", "--- f\n+++ f.new\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
    {"a\n", "--- ..\\old\\f\n+++ ..\\new\\f\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
    {"a\n", "--- f\t1970-01-01 00:00\n+++ f\t1970-01-01 00:00\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
    {"a\n", "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "(removed)"},
};

START_TEST(a_patch_is_applied)
{
    give("f", edits[_i][0]);
    ck_assert_msg(apply(edits[_i][1]), "%s", messages());
    ck_assert_str_eq(result("f"), edits[_i][2]);
}

// The file, the patch and a part of the message.
static const char *const refusals[][3] = {
    {"x\ny\na\nother\nc\n", HEADER "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n",
     "mod.patch:5: error: the patch does not fit 'f': at line 4 it expects this\nb\n"
     "f:4: note: but the file has this\nother\n"},
    {"a\n", HEADER "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "f:2: note: but the file has ended"},
    {"a\nB\nc\n", HEADER "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "already applied, at line 1"},
    {"a\nB\nc\na\nb\nc\n", HEADER "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "already applied"},
    {"a\nb\n", HEADER "@@ -1 +1,2 @@\n a\n+b\n", "already applied"},
    {"a\nz\n", HEADER "@@ -1 +1,2 @@\n a\n+b\n", "belongs at the end"},
    {"a\n", HEADER "@@ -5,0 +6 @@\n+b\n", "after the end"},
    {"a\n", "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n", "exists: it is already applied"},
    {"a\nb\n", "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "lines that it does not expect"},
    {"", "--- a/g\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n", "cannot patch 'g': No such file"},
    {"", "--- a/../g\n+++ b/../g\n@@ -1 +1 @@\n-a\n+b\n", "'../g' is not a file inside"},
    {"", "--- /dev/null\n+++ /tmp/g\n@@ -0,0 +1 @@\n+a\n", "'/tmp/g' is not a file inside"},
    {"", "diff --git a/f b/x\nrename from f\nrename to d/../../g\n", "is not a file inside"},
    {"", "diff --git a/g b/g\nnew file mode 120000\n", "symbolic link"},
    {"", "diff --git a/f b/f\nindex 1..2\nBinary files a/f and b/f differ\n", "binary"},
    {"a\n", HEADER "@@ -1 +1 @@\n-a\n+b\n+c\n", "mod.patch:6: error: the hunk has more lines"},
    {"a\n", HEADER "@@ -1,2 +1,2 @@\n-a\n+b\nwords\n", "fewer lines"},
    {"a\n", HEADER "@@ -1,2 +1,2 @@\n-a\n", "ends inside a hunk"},
    {"a\n", HEADER "@@ nonsense\n", "expected a hunk's header"},
    {"a\n", HEADER "words\n", "expected a hunk after"},
    {"a\n", "@@ -1 +1 @@\n-a\n+b\n", "does not follow"},
    {"", "diff --git a/f b/f\nGIT binary patch\nliteral 1\nA12345\n", "data is damaged"},
    {"", "diff --git a/f b/f\nGIT binary patch\nliteral 1\nA123\n", "mod.patch:4: error"},
    {"a\n", "1c1\n< a\n---\n> b\n", "not a unified diff"},
    {"a\n", "\xFF\xFE-", "UTF-16"},
};

START_TEST(a_patch_is_refused_with_its_cause)
{
    give("f", refusals[_i][0]);
    ck_assert(!apply(refusals[_i][1]));
    assert_contains(messages(), refusals[_i][2]);
}

START_TEST(git_makes_moves_and_copies_files)
{
    give("old name", "a\n");
    give("f", "1\n");
    ck_assert_msg(apply("diff --git a/old name b/d/new\nsimilarity index 50%\n"
                        "rename from old name\nrename to d/new\n"
                        "--- a/old name\t\n+++ b/d/new\n@@ -1 +1 @@\n-a\n+b\n"
                        "diff --git i/f w/f\n--- i/f\n+++ w/f\n@@ -1 +1 @@\n-1\n+2\n"
                        "diff --git a/f b/g\ncopy from f\ncopy to g\n"
                        "diff --git a/an empty b/an empty\nnew file mode 100644\n"
                        "diff --git \"a/\\303\\251\" \"b/\\303\\251\"\nnew file mode 100644\n"
                        "--- /dev/null\n+++ \"b/\\303\\251\"\n@@ -0,0 +1 @@\n+e\n"),
                  "%s", messages());
    ck_assert_str_eq(result("old name"), "(removed)");
    ck_assert_str_eq(result("d/new"), "b\n");
    ck_assert_str_eq(result("f"), "2\n");
    ck_assert_str_eq(result("g"), "1\n");
    ck_assert_str_eq(result("an empty"), "");
    ck_assert_str_eq(result("\xC3\xA9"), "e\n");
}

START_TEST(git_changes_binary_files)
{
    static const char patch[] =
        "diff --git a/f b/f\n"
        "index d02e146342e3815908a6a636aec6974488c97304..c7bcd1df31de999f10c64ab3d56f04eeee9c6412 "
        "100644\n"
        "GIT binary patch\n"
        "delta 16\n"
        "Xcmcb_eU*E|9wz3z)bh=Hn8cU\?IxYqS\n"
        "\n"
        "delta 12\n"
        "Tcmcc0eTjR+9;VIvnZ%d@BzOe5\n"
        "\n"
        "diff --git a/g b/g\n"
        "new file mode 100644\n"
        "index 0000000000000000000000000000000000000000..8c884276b4507274b231d21db97f162071ede02d\n"
        "GIT binary patch\n"
        "literal 5\n"
        "McmYc*N-fR+00u|`82|tP\n"
        "\n"
        "literal 0\n"
        "HcmV\?d00001\n"
        "\n";
    Buffer old = buffer_new(arena);
    for (int i = 0; i < 400; i++)
        buffer_format(&old, "%d,", i);
    give("f", old.data);
    ck_assert_msg(apply(patch), "%s", messages());
    ck_assert_str_eq(result("f"), text_format(arena, "%.700snew%s", old.data, old.data + 700));
    ck_assert_str_eq(result("g"), "fresh");

    ck_assert(!apply(patch));
    assert_contains(messages(), "already applied");
    changed.count = 0;
    old.data[0] = '1';
    give("f", old.data);
    ck_assert(!apply(patch));
    assert_contains(messages(), "not the one that the patch was made from");
}

START_TEST(a_new_file_is_named_as_its_neighbours_are)
{
    give("src/f", "a\n");
    ck_assert(apply("--- src.orig/e\t1970-01-01 00:00:00\n+++ src/e\t2024\n@@ -0,0 +1 @@\n+e\n"
                    "--- src.orig/f\n+++ src/f\n@@ -1 +1 @@\n-a\n+b\n"));
    ck_assert_str_eq(result("src/e"), "e\n");
}

START_TEST(patches_stack)
{
    give("f", "a\n");
    ck_assert(apply(HEADER "@@ -1 +1 @@\n-a\n+b\n") && apply(HEADER "@@ -1 +1 @@\n-b\n+c\n"));
    ck_assert_str_eq(result("f"), "c\n");
    ck_assert_uint_eq(changed.count, 1);
}

// Each hunk has a line of context on either side, and the file has gained lines between them.
START_TEST(moved_hunks_are_found)
{
    random_start((uint64_t)_i);
    Buffer file = buffer_new(arena);
    Buffer patch = buffer_new(arena);
    Buffer wanted = buffer_new(arena);
    buffer_text(&patch, HEADER);
    for (unsigned hunk = 0; hunk < 20; hunk++) {
        for (unsigned extra = random_below(9); extra--;) {
            buffer_text(&file, "filler\n");
            buffer_text(&wanted, "filler\n");
        }
        buffer_format(&file, "start %u\nold\nend\n", hunk);
        buffer_format(&wanted, "start %u\nnew\nnewer\nend\n", hunk);
        buffer_format(&patch, "@@ -%u,3 +1,4 @@\n start %u\n-old\n+new\n+newer\n end\n",
                      hunk * 7 + 1, hunk);
    }
    give("f", file.data);
    ck_assert_msg(apply(patch.data), "%s", messages());
    ck_assert_str_eq(result("f"), wanted.data);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_patch_is_applied, 0, COUNT(edits));
    tcase_add_loop_test(tests, a_patch_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, git_makes_moves_and_copies_files);
    tcase_add_test(tests, git_changes_binary_files);
    tcase_add_test(tests, a_new_file_is_named_as_its_neighbours_are);
    tcase_add_test(tests, patches_stack);
    tcase_add_loop_test(tests, moved_hunks_are_found, 0, 20);
}
