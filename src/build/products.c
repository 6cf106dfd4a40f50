// Writes a verified build to the output folder: images at the top, other files by their paths.
#include "build/internal.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

// Lists what a build wrote to its folder: a line for each image, and for each saved range with the
// bytes that it uses.
#define MANIFEST "lave-files.tsv"
#define IMAGE_MARK "image"

// A path that leaves the project still stays in the output folder.
static const char *inside_path(Arena *arena, const char *path)
{
    if (path_is_inside(path))
        return path;
    while (text_starts(path, "../"))
        path += strlen("../");
    return text_format(arena, "outside/%s", path + (path[0] == '/'));
}

static Products list_products(Build *build, Products extras)
{
    Arena *arena = build->arena;
    Products products = {0};
    Products images = {0};
    vec_each (item, &build->checks) {
        const FileCheck *check = *item;
        if (!check->file)
            continue;
        const char *at_top = path_join(arena, build->folder, path_name(check->path));
        Product product = {path_join(arena, build->folder, inside_path(arena, check->path)),
                           check->contents};
        if (!check->is_image) {
            vec_push(arena, &products, product);
            continue;
        }
        const File *rival = workspace_find(&build->workspace, path_name(check->path), SIZE_MAX);
        if (!rival && !strings_contain(build->images, at_top))
            product.path = at_top;
        vec_push(arena, &images, product);
        vec_push(arena, &build->images, product.path);
    }
    vec_each (extra, &extras)
        vec_push(arena, &products,
                 (Product){path_join(arena, build->folder, extra->path), extra->contents});
    // Whatever watches for a new image then finds the other files ready.
    vec_each (image, &images)
        vec_push(arena, &products, *image);
    return products;
}

// Removes what a build that was killed may have left.
static void sweep(Arena *arena, Products products)
{
    Table swept = {0};
    vec_each (product, &products) {
        const char *folder = path_folder(arena, product->path);
        TableEntry *entry = table_entry(arena, &swept, slice_of(folder));
        Strings names = {0};
        if (!entry->value)
            os_list_folder(arena, folder, &names);
        entry->value = product;
        vec_each (name, &names)
            if (os_is_abandoned_file(*name))
                os_remove_file(path_join(arena, folder, *name));
    }
}

static bool write_products(Build *build, Products products)
{
    Arena *arena = build->arena;
    int lock = -1;
    int error = os_make_folders(arena, build->folder);
    if (!error)
        error = os_lock_folder(build->folder, &lock);
    if (error)
        return report_error(&build->diagnostics, NOWHERE,
                            "cannot write to '%s': %s; -o names another folder", build->folder,
                            os_error_text(error));
    sweep(arena, products);
    PublishFailure failure = publish(arena, products, (PublishOptions){.make_folders = true});
    os_close(lock);
    return !failure.error || report_publish_failure(&build->diagnostics, NOWHERE, failure);
}

static Product make_manifest(const Build *build)
{
    Buffer out = buffer_new(build->arena);
    vec_each (image, &build->images)
        buffer_format(&out, IMAGE_MARK "\t%s\n", path_name(*image));
    vec_each (file, &build->workspace.versions)
        if ((*file)->is_saved_range)
            buffer_format(&out, "%zu\t%s\n", (*file)->contents.size - (*file)->padding,
                          (*file)->path);
    return (Product){path_join(build->arena, build->folder, MANIFEST), buffer_slice(&out)};
}

static Slice read_manifest(const Build *build)
{
    Slice text = SLICE("");
    os_read_file(build->arena, path_join(build->arena, build->folder, MANIFEST), &text);
    return text;
}

Table build_last_sizes(const Build *build)
{
    Table sizes = {0};
    Slice text = read_manifest(build);
    for (Slice line, size; slice_split(&text, '\n', &line);) {
        if (slice_split(&line, '\t', &size) && size.size && is_digit(size.data[0])) {
            size_t *used = table_entry(build->arena, &sizes, line)->value =
                NEW(build->arena, size_t);
            *used = strtoul(size.data, NULL, 10);
        }
    }
    return sizes;
}

// An earlier image would pass for this build's. Any that lave did not write is not lave's to
// remove.
static void remove_old_images(Build *build)
{
    Slice manifest = read_manifest(build);
    vec_each (image, &build->images)
        if (slice_contains(manifest, slice_of(text_format(build->arena, IMAGE_MARK "\t%s\n",
                                                          path_name(*image)))) &&
            os_remove_file(*image) == 0)
            report_note(&build->diagnostics, NOWHERE, "removed '%s', which an earlier build made",
                        *image);
    build->images.count = 0;
}

// -o can name any folder, even one that holds the project's sources or references.
static bool check_folder(Build *build, Products products)
{
    Arena *arena = build->arena;
    const char *real = os_real_path(arena, build->folder);
    if (build->request.hides_output || !real)
        return true;
    const char *folder = workspace_clean(&build->workspace, real);
    const char *clash = text_equal(real, build->workspace.root) ? "." : NULL;
    if (build->plan.references &&
        text_equal(folder, workspace_clean(&build->workspace, build->plan.references)))
        clash = folder;
    vec_each (product, &products) {
        const char *existing = os_real_path(arena, product->path);
        if (existing && table_get(&build->workspace.tree,
                                  slice_of(workspace_clean(&build->workspace, existing))))
            clash = product->path;
    }
    return !clash ||
           report_error(
               &build->diagnostics, NOWHERE,
               "writing to '%s' would change the project's own files; give -o another folder",
               build->folder);
}

Status build_publish(Build *build, Products extras)
{
    Products products = list_products(build, extras);
    if (!check_folder(build, products))
        return STATUS_USAGE;
    if (build->verdict == VERDICT_MISMATCH) {
        remove_old_images(build);
        return STATUS_MISMATCH;
    }
    Products all = {0};
    if (build->request.hides_output)
        vec_push(
            build->arena, &all,
            (Product){path_join(build->arena, build->request.output, ".gitignore"), SLICE("*\n")});
    vec_push(build->arena, &all, make_manifest(build));
    vec_each (product, &products)
        vec_push(build->arena, &all, *product);
    return write_products(build, all) ? STATUS_OK : STATUS_ERROR;
}
