#include "report/report.h"

#include <jansson.h>

// JSON is UTF-8, and a path or a source line need not be.
static json_t *text_value(Arena *arena, Slice text)
{
    json_t *value = json_stringn(text.data ? text.data : "", text.size);
    if (value)
        return value;
    char *ascii = slice_string(arena, text);
    for (size_t i = 0; i < text.size; i++)
        ascii[i] = (char)(slice_bytes(text)[i] < 0x80 ? ascii[i] : '?');
    return json_stringn(ascii, text.size);
}

static json_t *string_value(Arena *arena, const char *string)
{
    return string ? text_value(arena, slice_of(string)) : json_null();
}

static json_t *diagnostics_value(Arena *arena, const Diagnostics *diagnostics)
{
    json_t *list = json_array();
    vec_each (item, &diagnostics->list)
        json_array_append_new(list, json_pack("{s:s, s:o, s:i, s:i, s:o, s:o}", "severity",
                                              severity_name(item->severity), "file",
                                              string_value(arena, item->location.file), "line",
                                              (int)item->location.line, "column",
                                              (int)item->location.column, "message",
                                              string_value(arena, item->message), "output",
                                              text_value(arena, item->attachment)));
    return list;
}

static json_t *file_value(Arena *arena, const FileCheck *check)
{
    static const char *const outcomes[] = {
        [UNCHECKED] = NULL, [SAME] = "same", [DIFFERENT] = "different"};
    const char *crc32 = text_format(arena, "%08x", hash_crc32(check->contents));
    return json_pack("{s:o, s:b, s:b, s:I, s:s?, s:s?, s:s?, s:s?}", "path",
                     string_value(arena, check->path), "built", check->file != NULL, "image",
                     check->is_image, "size", (json_int_t)check->contents.size, "crc32",
                     check->file ? crc32 : NULL, "sha256",
                     check->file ? hash_sha256(arena, check->contents) : NULL, "reference",
                     outcomes[check->reference], "published", outcomes[check->published]);
}

static json_t *build_value(Arena *arena, const Build *build, Status status)
{
    static const char *const verdicts[] = {
        [VERDICT_NOTHING_TO_CHECK] = "unchecked",
        [VERDICT_VERIFIED] = "verified",
        [VERDICT_IMAGE_VERIFIED] = "image-verified",
        [VERDICT_MODDED] = "modded",
        [VERDICT_MISMATCH] = "mismatch",
    };
    json_t *files = json_array();
    vec_each (check, &build->checks)
        json_array_append_new(files, file_value(arena, *check));
    json_t *images = json_array();
    vec_each (image, &build->images)
        if (status == STATUS_OK)
            json_array_append_new(images, string_value(arena, *image));
    json_t *adjustments = json_array();
    Strings notes = build_notes(build);
    vec_each (note, &notes)
        json_array_append_new(adjustments, string_value(arena, *note));
    bool finished = status == STATUS_OK || status == STATUS_MISMATCH;
    return json_pack("{s:o, s:o, s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "project",
                     string_value(arena, build->tree->project.name), "variant",
                     string_value(arena, build->plan.variant), "status", (int)status, "verdict",
                     finished ? verdicts[build->verdict] : "failed", "folder",
                     string_value(arena, build->folder), "images", images, "files", files,
                     "adjustments", adjustments, "printed",
                     text_value(arena, buffer_slice(&build->printed)), "diagnostics",
                     diagnostics_value(arena, &build->diagnostics));
}

static int add_to_buffer(const char *text, size_t size, void *buffer)
{
    buffer_add(buffer, (Slice){text, size});
    return 0;
}

void report_json(Status status, const Diagnostics *diagnostics, Build *const *builds,
                 const Status *statuses, size_t count, Buffer *out)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, build_value(out->arena, builds[i], statuses[i]));
    json_t *report = json_pack("{s:i, s:o, s:o}", "status", (int)status, "diagnostics",
                               diagnostics_value(out->arena, diagnostics), "builds", list);
    json_dump_callback(report, add_to_buffer, out, JSON_COMPACT);
    buffer_byte(out, '\n');
    json_decref(report);
}
