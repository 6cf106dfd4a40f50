#include "job/publish.h"

#include "base/os.h"
#include "base/path.h"

#include <errno.h>

typedef struct {
    const Product *product;
    StagedFile file;
} Staged;

static int stage(Arena *arena, const Product *product, bool make_folders, StagedFile *file)
{
    int error = os_stage_file(arena, product->path, product->contents, file);
    if (error != ENOENT || !make_folders)
        return error;
    error = os_make_folders(arena, path_folder(arena, product->path));
    return error ? error : os_stage_file(arena, product->path, product->contents, file);
}

PublishFailure publish(Arena *arena, Products products, PublishOptions options)
{
    PublishFailure failure = {0};
    VEC(Staged) staged = {0};
    Strings unchanged = {0};
    os_hold_signals(true);
    for (size_t i = 0; i < products.count && !failure.error; i++) {
        Staged next = {.product = &products.items[i]};
        if (os_file_holds(next.product->path, next.product->contents)) {
            vec_push(arena, &unchanged, next.product->path);
            continue;
        }
        failure = (PublishFailure){next.product,
                                   stage(arena, next.product, options.make_folders, &next.file)};
        if (!failure.error)
            vec_push(arena, &staged, next);
    }
    vec_each (item, &staged) {
        if (failure.error)
            os_discard_file(&item->file);
        else
            failure = (PublishFailure){item->product, os_commit_file(&item->file)};
    }
    vec_each (path, &unchanged)
        if (options.touch && !failure.error)
            os_touch_file(*path);
    os_hold_signals(false);
    return failure;
}

bool report_publish_failure(Diagnostics *diagnostics, Location at, PublishFailure failure)
{
    return report_error(diagnostics, at, "cannot write '%s': %s", failure.product->path,
                        os_error_text(failure.error));
}
