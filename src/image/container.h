// Any image as a list of members. Functions that return a string give null, or what is wrong.
#pragma once

#include "image/dsd.h"
#include "image/member.h"

typedef enum {
    CONTAINER_NONE,
    CONTAINER_SSD,
    CONTAINER_DSD,
    CONTAINER_UEF,
    CONTAINER_INES,
} ContainerKind;

// What one side of a disc says about itself. A tape has only a title: the text of its origin.
typedef struct {
    const char *title; // null for a side that is not formatted
    unsigned boot_option;
    unsigned cycle;
    unsigned sectors;
} Volume;

typedef struct {
    ContainerKind kind;
    Slice bytes; // the image; a tape's is unzipped
    Volume volumes[DSD_SIDES];
    Members members; // in the order that they lie in the image, side by side
    size_t unread;   // bytes of a tape's data that belong to no file
} Container;

ContainerKind container_kind_by_name(const char *path);
// By the contents where they tell, else by the name. A disc that is cut short needs its name.
ContainerKind container_kind(Arena *arena, const char *path, Slice image);

// A zero byte need not follow a member's contents. A cartridge's members are "header", "trainer",
// "prg0"... of 16 KiB, "chr0"... of 8 KiB, and "extra" for whatever follows what its header
// declares; one that is cut short has fewer, or a short last one. See ines_check.
const char *container_read(Arena *arena, const char *path, Slice image, Container *container);
const char *container_read_as(Arena *arena, ContainerKind kind, Slice image, Container *container);

// "NAME", "$.NAME", or ":2.$.NAME" for the second side: as it is listed and asked for.
const char *member_full_name(Arena *arena, const Member *member);
// Ignores case, and the default directory.
bool member_is_named(const Member *member, const char *name, unsigned side);
// Takes ":0." or ":2." off the front of a name, if it is there, and gives the side.
unsigned member_take_side(const char **name, unsigned otherwise);

// The sides of a disc of either kind, as dfs.h takes them. An SSD's second is empty.
void container_sides(Arena *arena, const Container *container, Slice sides[DSD_SIDES]);
