#include "patch/hunks.h"

#include "base/hash.h"

#define NOT_FOUND SIZE_MAX

// A run of lines is summed as a polynomial in this, so that any run is compared in one step.
static const uint64_t radix = 0x9E3779B97F4A7C15U;

typedef struct {
    Diagnostics *diagnostics;
    Arena *scratch;
    const char *patch_name;
    const char *path;
    size_t count;
    Slice *lines;
    uint64_t *sums; // sums[n] is that of the first n lines
    size_t done;    // lines that are copied to the result or replaced
    Buffer result;
} Target;

// A hunk's lines before the change, or after it.
typedef struct {
    VEC(const DiffLine *) lines;
    uint64_t sum;
    uint64_t weight; // radix to the power of their count
    // Context stops short only at the ends of a file.
    bool at_start;
    bool at_end;
} Pattern;

static uint64_t add_line(uint64_t sum, Slice line)
{
    return sum * radix + hash_bytes(diff_line_body(line)).low;
}

static bool split_lines(Target *target, Slice contents)
{
    for (Slice rest = contents; diff_take_line(&rest).size;)
        if (++target->count > DIFF_MOST_LINES)
            return report_error(target->diagnostics, IN_FILE(target->path),
                                "a file to be patched has at most %d lines", DIFF_MOST_LINES);
    target->lines = NEW_ARRAY(target->scratch, Slice, target->count);
    target->sums = NEW_ARRAY(target->scratch, uint64_t, target->count + 1);
    for (size_t i = 0; i < target->count; i++) {
        target->lines[i] = diff_take_line(&contents);
        target->sums[i + 1] = add_line(target->sums[i], target->lines[i]);
    }
    return true;
}

static Pattern pattern_without(Arena *arena, const Hunk *hunk, char sign)
{
    bool leads = hunk->lines.items[0].sign == ' ';
    bool trails = vec_last(&hunk->lines)->sign == ' ';
    Pattern pattern = {
        .weight = 1, .at_start = trails && !leads && !hunk->start, .at_end = leads && !trails};
    vec_each (line, &hunk->lines) {
        if (line->sign == sign)
            continue;
        vec_push(arena, &pattern.lines, line);
        pattern.sum = add_line(pattern.sum, line->text);
        pattern.weight *= radix;
    }
    return pattern;
}

static bool line_matches(const Target *target, size_t at, const DiffLine *line)
{
    return at < target->count &&
           slice_equal(diff_line_body(target->lines[at]), diff_line_body(line->text));
}

// The index of the pattern's first line that differs, or its count.
static size_t first_difference(const Target *target, const Pattern *pattern, size_t at)
{
    size_t i = 0;
    while (i < pattern->lines.count && line_matches(target, at + i, pattern->lines.items[i]))
        i++;
    return i;
}

static bool matches_at(const Target *target, const Pattern *pattern, size_t at)
{
    size_t end = at + pattern->lines.count;
    return end <= target->count && (!pattern->at_start || at == 0) &&
           (!pattern->at_end || end == target->count) &&
           target->sums[end] - target->sums[at] * pattern->weight == pattern->sum &&
           first_difference(target, pattern, at) == pattern->lines.count;
}

static size_t distance(size_t a, size_t b)
{
    return MAX(a, b) - MIN(a, b);
}

// The nearest match that is less than `reach` lines away.
static size_t find(const Target *target, const Pattern *pattern, size_t expected, size_t reach)
{
    size_t behind = expected - target->done;
    reach = MIN(reach, MAX(behind, target->count - expected) + 1);
    for (size_t away = 0; away < reach; away++) {
        if (matches_at(target, pattern, expected + away))
            return expected + away;
        if (away <= behind && matches_at(target, pattern, expected - away))
            return expected - away;
    }
    return NOT_FOUND;
}

// Where the most lines agree, so that a conflict in a hunk that has also moved is shown rightly.
static size_t find_likeliest(const Target *target, const Pattern *pattern, size_t expected)
{
    enum { MOST_COMPARISONS = 8 << 20 };
    size_t reach = MOST_COMPARISONS / (pattern->lines.count + 1);
    size_t best = expected;
    size_t best_score = 0;
    for (size_t at = expected - MIN(reach, expected - target->done);
         at < MIN(expected + reach, target->count); at++) {
        size_t score = 0;
        for (size_t i = 0; i < pattern->lines.count; i++)
            score += line_matches(target, at + i, pattern->lines.items[i]);
        if (score > best_score ||
            (score == best_score && distance(at, expected) < distance(best, expected))) {
            best = at;
            best_score = score;
        }
    }
    return best;
}

static bool report_conflict(const Target *target, const Hunk *hunk, const Pattern *old,
                            size_t expected)
{
    size_t at = find_likeliest(target, old, expected);
    size_t index = first_difference(target, old, at);
    Location in_file = {target->path, (unsigned)(at + index + 1)};
    if (index == old->lines.count)
        return report_error(target->diagnostics, (Location){target->patch_name, hunk->number},
                            "this hunk belongs at the %s of '%s', but there are other lines there",
                            old->at_end ? "end" : "start", target->path);
    const DiffLine *wanted = old->lines.items[index];
    report_error(
        target->diagnostics,
        (Location){target->patch_name, wanted->number, .text = diff_line_body(wanted->text)},
        "the patch does not fit '%s': at line %u it expects %s", target->path, in_file.line,
        diff_line_body(wanted->text).size ? "this" : "a blank line");
    if (at + index < target->count)
        in_file.text = diff_line_body(target->lines[at + index]);
    report_note(target->diagnostics, in_file, "but the file %s",
                at + index >= target->count ? "has ended"
                : in_file.text.size         ? "has this"
                                            : "has a blank line");
    return false;
}

static bool has_line_end(Slice line)
{
    return line.size && line.data[line.size - 1] == '\n';
}

static bool is_crlf(Slice line)
{
    return has_line_end(line) && line.size > 1 && line.data[line.size - 2] == '\r';
}

static Slice usual_line_end(const Target *target)
{
    return target->count && is_crlf(target->lines[0]) ? SLICE("\r\n") : SLICE("\n");
}

static void emit(Target *target, Slice line)
{
    if (target->result.size && !has_line_end(buffer_slice(&target->result)))
        buffer_add(&target->result, usual_line_end(target));
    buffer_add(&target->result, line);
}

static void copy_until(Target *target, size_t end)
{
    while (target->done < end)
        emit(target, target->lines[target->done++]);
}

// Whether the patch was made from a file with these line ends, and so can be trusted with its own.
static bool shares_line_ends(const Target *target, const Pattern *old, size_t at)
{
    for (size_t i = 0; i < old->lines.count; i++)
        if (!slice_equal(old->lines.items[i]->text, target->lines[at + i]))
            return false;
    return old->lines.count || !target->count;
}

static void apply_at(Target *target, const Hunk *hunk, const Pattern *old, size_t at)
{
    bool verbatim = shares_line_ends(target, old, at);
    copy_until(target, at);
    vec_each (line, &hunk->lines) {
        if (line->sign == ' ') {
            copy_until(target, target->done + 1);
        } else if (line->sign == '-') {
            target->done++;
        } else if (verbatim || !has_line_end(line->text)) {
            emit(target, line->text);
        } else {
            emit(target, diff_line_body(line->text));
            buffer_add(&target->result, usual_line_end(target));
        }
    }
}

// `shift` is how far the hunk before had moved.
static bool apply_hunk(Target *target, const Hunk *hunk, int64_t *shift)
{
    Pattern old = pattern_without(target->scratch, hunk, '+');
    Pattern new = pattern_without(target->scratch, hunk, '-');
    size_t stated = (size_t)MAX((int64_t)hunk->start + *shift, (int64_t)target->done);
    size_t expected = MIN(stated, target->count);
    if (!old.lines.count && stated > expected)
        return report_error(target->diagnostics, (Location){target->patch_name, hunk->number},
                            "this hunk belongs after the end of '%s'", target->path);
    size_t at = find(target, &old, expected, SIZE_MAX);

    // Source repeats itself: a hunk that is in place must not be applied again further off.
    size_t reach = at == NOT_FOUND ? SIZE_MAX : distance(at, expected);
    size_t applied = new.lines.count ? find(target, &new, expected, reach) : NOT_FOUND;
    if (applied != NOT_FOUND)
        return report_error(target->diagnostics, (Location){target->patch_name, hunk->number},
                            "this hunk is already applied, at line %zu of '%s'", applied + 1,
                            target->path);
    if (at == NOT_FOUND)
        return report_conflict(target, hunk, &old, expected);
    *shift = (int64_t)at - (int64_t)hunk->start;
    apply_at(target, hunk, &old, at);
    return true;
}

bool hunks_apply(Diagnostics *diagnostics, const char *patch_name, const Change *change,
                 const char *path, Slice *contents)
{
    Target target = {diagnostics, arena_new(), patch_name, path};
    target.result = buffer_new(target.scratch);
    bool fits = split_lines(&target, *contents);
    int64_t shift = 0;
    for (size_t i = 0; fits && i < change->hunks.count; i++)
        fits = apply_hunk(&target, &change->hunks.items[i], &shift);
    if (fits) {
        copy_until(&target, target.count);
        Slice result = buffer_slice(&target.result);
        *contents = (Slice){slice_string(diagnostics->arena, result), result.size};
    }
    arena_free(target.scratch);
    return fits;
}
