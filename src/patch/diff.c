#include "patch/diff.h"

#include <string.h>

#define BYTE_ORDER_MARK SLICE("\xEF\xBB\xBF")
#define NO_FILE "/dev/null"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *name;
    Slice rest;
    Slice raw;  // the current line; empty at the end of the patch
    Slice line; // its body
    unsigned number;
} Parser;

static bool take_prefix(Slice *text, Slice prefix)
{
    if (!slice_starts(*text, prefix))
        return false;
    *text = slice_part(*text, prefix.size, SIZE_MAX);
    return true;
}

Slice diff_line_body(Slice line)
{
    take_prefix(&line, BYTE_ORDER_MARK);
    while (line.size && (line.data[line.size - 1] == '\n' || line.data[line.size - 1] == '\r'))
        line.size--;
    return line;
}

Slice diff_take_line(Slice *rest)
{
    const char *end = rest->size ? memchr(rest->data, '\n', rest->size) : NULL;
    Slice line = slice_part(*rest, 0, end ? (size_t)(end - rest->data) + 1 : SIZE_MAX);
    *rest = slice_part(*rest, line.size, SIZE_MAX);
    return line;
}

static void advance(Parser *parser)
{
    parser->raw = diff_take_line(&parser->rest);
    parser->line = diff_line_body(parser->raw);
    parser->number++;
}

static bool fail(const Parser *parser, const char *message)
{
    return report_error(parser->diagnostics,
                        (Location){parser->name, parser->number, .text = parser->line}, "%s",
                        message);
}

// Names

// Git writes an awkward name as a C string.
static const char *unquote(Arena *arena, Slice text)
{
    Buffer name = buffer_new(arena);
    for (size_t i = 1; i < text.size && text.data[i] != '"'; i++) {
        unsigned c = slice_bytes(text)[i];
        if (c == '\\' && i + 3 < text.size && is_digit(text.data[i + 1])) {
            c = 0;
            for (int digits = 0; digits < 3; digits++)
                c = c * 8 + (slice_bytes(text)[++i] & 7U);
        } else if (c == '\\' && i + 1 < text.size) {
            c = slice_bytes(text)[++i];
            c = c == 't' ? '\t' : c == 'n' ? '\n' : c;
        }
        buffer_byte(&name, c);
    }
    return buffer_slice(&name).data;
}

// A name ends at a tab, after which diff gives the file's time.
static const char *read_name(Arena *arena, Slice text)
{
    Slice name = SLICE("");
    slice_split(&text, '\t', &name);
    return slice_starts(name, SLICE("\"")) ? unquote(arena, name) : slice_string(arena, name);
}

// `diff -N` dates a missing file to the start of 1970, in the local time zone.
static bool says_missing(Slice header)
{
    return slice_starts(header, SLICE(NO_FILE)) || slice_contains(header, SLICE("\t1970-01-01 ")) ||
           slice_contains(header, SLICE("\t1969-12-31 "));
}

// Hunks

static bool read_count(Slice *text, size_t *count)
{
    enum { MOST_DIGITS = 9 };
    size_t digits = 0;
    for (*count = 0; digits < MIN(text->size, (size_t)MOST_DIGITS) && is_digit(text->data[digits]);)
        *count = *count * 10 + (size_t)(text->data[digits++] - '0');
    *text = slice_part(*text, digits, SIZE_MAX);
    return digits;
}

// range = START ["," COUNT]
static bool read_range(Slice *text, size_t *start, size_t *count)
{
    *count = 1;
    return read_count(text, start) && (!take_prefix(text, SLICE(",")) || read_count(text, count));
}

// "\ No newline at end of file", in any language, takes the end off the line before.
static void read_missing_newline(Parser *parser, DiffLine *line)
{
    if (!slice_starts(parser->line, SLICE("\\")))
        return;
    bool patch_is_crlf = slice_contains(parser->raw, SLICE("\r"));
    line->text.size -= MIN(line->text.size, (size_t)1);
    if (patch_is_crlf && line->text.size && line->text.data[line->text.size - 1] == '\r')
        line->text.size--;
    advance(parser);
}

static DiffLine current_line(const Parser *parser)
{
    Slice text = parser->raw;
    // A patch that was pasted may have lost its last line end, and the spaces of blank lines.
    if (text.data[text.size - 1] != '\n')
        text = slice_of(text_format(parser->arena, "%.*s\n", SLICE_ARGS(text)));
    if (!parser->line.size)
        return (DiffLine){text, parser->number, ' '};
    return (DiffLine){slice_part(text, 1, SIZE_MAX), parser->number, text.data[0]};
}

static bool at_file_names(const Parser *parser)
{
    return slice_starts(parser->line, SLICE("--- ")) && slice_starts(parser->rest, SLICE("+++ "));
}

// Passing over a line that a hunk's counts leave out would apply only a part of the change.
static bool at_uncounted_line(const Parser *parser)
{
    Slice line = parser->line;
    bool starts_signature = slice_equal(slice_trim(line), SLICE("--"));
    return line.size && strchr("+- ", line.data[0]) && slice_trim(line).size && !starts_signature &&
           !at_file_names(parser);
}

// hunk = "@@ -" range " +" range " @@" ... line*
static bool read_hunk(Parser *parser, Hunk *hunk)
{
    Slice header = parser->line;
    size_t old_count;
    size_t new_start;
    size_t new_count;
    *hunk = (Hunk){parser->number};
    if (!take_prefix(&header, SLICE("@@ -")) || !read_range(&header, &hunk->start, &old_count) ||
        !take_prefix(&header, SLICE(" +")) || !read_range(&header, &new_start, &new_count) ||
        !take_prefix(&header, SLICE(" @@")) || old_count + new_count == 0)
        return fail(parser, "expected a hunk's header, such as @@ -10,6 +10,7 @@");
    hunk->start -= old_count && hunk->start;

    for (advance(parser); old_count || new_count;) {
        if (!parser->raw.size)
            return fail(parser, "the patch ends inside a hunk");
        if (parser->number > DIFF_MOST_LINES)
            return fail(parser, "the patch has too many lines");
        DiffLine line = current_line(parser);
        bool is_old = line.sign == ' ' || line.sign == '-';
        bool is_new = line.sign == ' ' || line.sign == '+';
        if (!is_old && !is_new)
            return fail(parser, "the hunk has fewer lines than its header counts");
        if ((is_old && !old_count--) || (is_new && !new_count--))
            return fail(parser, "the hunk has more lines than its header counts");
        advance(parser);
        read_missing_newline(parser, &line);
        vec_push(parser->arena, &hunk->lines, line);
    }
    return !at_uncounted_line(parser) ||
           fail(parser, "the hunk has more lines than its header counts");
}

// Files

// The two names of a `diff --git` line, which are equally long unless later lines give them.
static void read_git_names(Parser *parser, Slice names, Change *change)
{
    change->is_git = true;
    change->old_name = read_name(parser->arena, slice_part(names, 0, names.size / 2));
    change->new_name = read_name(parser->arena, slice_part(names, names.size / 2 + 1, SIZE_MAX));
}

static bool read_git_header_line(Parser *parser, Change *change)
{
    Slice line = parser->line;
    if (take_prefix(&line, SLICE("rename from ")) || take_prefix(&line, SLICE("copy from "))) {
        change->kind = parser->line.data[0] == 'r' ? CHANGE_RENAME : CHANGE_COPY;
        change->old_name = read_name(parser->arena, line);
    } else if (take_prefix(&line, SLICE("rename to ")) || take_prefix(&line, SLICE("copy to "))) {
        change->new_name = read_name(parser->arena, line);
    } else if (slice_starts(line, SLICE("new file mode "))) {
        change->kind = CHANGE_CREATE;
    } else if (slice_starts(line, SLICE("deleted file mode "))) {
        change->kind = CHANGE_DELETE;
    } else if (take_prefix(&line, SLICE("index "))) {
        slice_split(&line, '.', &change->binary.old_id);
        take_prefix(&line, SLICE("."));
        slice_split(&line, ' ', &change->binary.new_id);
    } else {
        return slice_contains(line, SLICE("milarity index ")) ||
               slice_starts(line, SLICE("old mode ")) || slice_starts(line, SLICE("new mode "));
    }
    return true;
}

static bool read_file_names(Parser *parser, Change *change)
{
    Slice old_header = slice_part(parser->line, strlen("--- "), SIZE_MAX);
    advance(parser);
    Slice new_header = slice_part(parser->line, strlen("+++ "), SIZE_MAX);
    if (change->kind == CHANGE_EDIT) {
        const char *old_name = read_name(parser->arena, old_header);
        const char *new_name = read_name(parser->arena, new_header);
        change->old_name = text_equal(old_name, NO_FILE) ? new_name : old_name;
        change->new_name = text_equal(new_name, NO_FILE) ? old_name : new_name;
    }
    advance(parser);
    if (!slice_starts(parser->line, SLICE("@@")))
        return fail(parser, "expected a hunk after the files' names");
    // The date alone proves nothing: some archives give it to every file.
    if (says_missing(old_header) && slice_starts(parser->line, SLICE("@@ -0,0 ")))
        change->kind = CHANGE_CREATE;
    else if (says_missing(new_header) && slice_contains(parser->line, SLICE(" +0,0 @@")))
        change->kind = CHANGE_DELETE;
    return true;
}

// binary = "GIT binary patch" ("literal " | "delta ") SIZE base-85-line+
// The reverse change comes next, and is passed over.
static bool read_binary(Parser *parser, GitBinary *binary)
{
    advance(parser);
    Slice header = parser->line;
    binary->is_delta = take_prefix(&header, SLICE("delta "));
    if ((!binary->is_delta && !take_prefix(&header, SLICE("literal "))) ||
        !read_count(&header, &binary->size))
        return fail(parser, "expected 'literal' or 'delta', and a size");
    binary->deflated = buffer_new(parser->arena);
    advance(parser);
    do {
        if (!git_binary_add_line(binary, parser->line))
            return fail(parser, "the patch's binary data is damaged");
        advance(parser);
    } while (parser->line.size);
    return true;
}

// change = ["diff --git" ... header-line*] [binary | "--- " NAME "+++ " NAME hunk+]
static bool read_change(Parser *parser, Change *change)
{
    *change = (Change){.number = parser->number};
    Slice names = parser->line;
    if (take_prefix(&names, SLICE("diff --git "))) {
        read_git_names(parser, names, change);
        for (advance(parser); read_git_header_line(parser, change); advance(parser))
            if (slice_contains(parser->line, SLICE("mode 120000")))
                return fail(parser, "a patch cannot make or remove a symbolic link");
    }
    if (slice_equal(parser->line, SLICE("GIT binary patch")))
        return read_binary(parser, &change->binary);
    if (!at_file_names(parser))
        return true;
    if (!read_file_names(parser, change))
        return false;
    while (slice_starts(parser->line, SLICE("@@"))) {
        Hunk hunk;
        if (!read_hunk(parser, &hunk))
            return false;
        vec_push(parser->arena, &change->hunks, hunk);
        while (parser->raw.size && !parser->line.size)
            advance(parser);
    }
    return true;
}

static const char *unusable_line(Slice line)
{
    if (slice_starts(line, SLICE("Binary files ")) && slice_contains(line, SLICE(" differ")))
        return "the patch lacks this binary file's contents; git diff --binary includes them";
    if (slice_starts(line, SLICE("@@ -")))
        return "this hunk does not follow a file's names or another hunk";
    return NULL;
}

bool diff_parse(Diagnostics *diagnostics, const char *name, Slice patch, Changes *changes)
{
    if (text_is_utf16(patch))
        return report_error(diagnostics, IN_FILE(name), "it is saved as UTF-16; save it as UTF-8");
    if (patch.size > DIFF_LARGEST)
        return report_error(diagnostics, IN_FILE(name), "a source patch has at most %d MiB",
                            DIFF_LARGEST >> 20);
    Parser parser = {diagnostics->arena, diagnostics, name, patch};
    for (advance(&parser); parser.raw.size;) {
        const char *problem = unusable_line(parser.line);
        if (problem || parser.number > DIFF_MOST_LINES)
            return fail(&parser, problem ? problem : "the patch has too many lines");
        if (slice_starts(parser.line, SLICE("Only in ")))
            report_warning(diagnostics, (Location){name, parser.number, .text = parser.line},
                           "the patch leaves this file out; diff -N includes it");
        if (!slice_starts(parser.line, SLICE("diff --git ")) && !at_file_names(&parser)) {
            advance(&parser);
            continue;
        }
        Change change;
        if (!read_change(&parser, &change))
            return false;
        vec_push(parser.arena, changes, change);
    }
    return changes->count || report_error(diagnostics, IN_FILE(name),
                                          "this is not a unified diff, such as git diff or "
                                          "diff -u writes: it changes no file");
}
