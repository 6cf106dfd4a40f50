// Writes a verified build to the output folder: images at the top, other files by their paths.
#include "build/internal.h"

#include "base/path.h"

#include <string.h>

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
    PublishFailure failure = publish(arena, products, true);
    os_close(lock);
    return !failure.error || report_publish_failure(&build->diagnostics, NOWHERE, failure);
}

Status build_publish(Build *build, Products extras)
{
    if (os_same_file(os_file_info(build->folder), os_file_info(build->workspace.root))) {
        report_error(
            &build->diagnostics, NOWHERE,
            "the output folder cannot be the project's own, whose files a build never changes");
        return STATUS_USAGE;
    }
    Products products = list_products(build, extras);
    if (build->verdict == VERDICT_MISMATCH) {
        // An earlier image would pass for this build's.
        vec_each (image, &build->images)
            os_remove_file(*image);
        build->images.count = 0;
        return STATUS_MISMATCH;
    }
    if (build->request.hides_output) {
        const char *ignore = path_join(build->arena, build->request.output, ".gitignore");
        vec_push(build->arena, &products, (Product){ignore, SLICE("*\n")});
    }
    return write_products(build, products) ? STATUS_OK : STATUS_ERROR;
}
