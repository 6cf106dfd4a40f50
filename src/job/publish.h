// Puts a set of files on disc. All are written out before any replaces its old version, so a full
// disc or a bad path changes nothing. A file that already holds the right bytes is left alone.
#pragma once

#include "base/diagnostics.h"

typedef struct {
    const char *path;
    Slice contents;
} Product;

typedef VEC(Product) Products;

// On failure, gives the product at fault and why.
typedef struct {
    const Product *product;
    int error;
} PublishFailure;

typedef struct {
    bool make_folders;
    bool touch; // give an unchanged file a new time, for make
} PublishOptions;

PublishFailure publish(Arena *arena, Products products, PublishOptions options);
bool report_publish_failure(Diagnostics *diagnostics, Location at, PublishFailure failure);
