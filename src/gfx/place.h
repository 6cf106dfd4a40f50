// Where graphics data is kept: FILE, FILE@OFFSET in a binary, or FILE@LABEL in source.
#pragma once

#include "base/diagnostics.h"
#include "base/files.h"

typedef struct {
    const char *path; // null if the place was not given
    bool inside;      // it is a part of the file
    const char *label;
    uint32_t offset;
} Place;

// `text` may be null.
Place place_parse(Arena *arena, const char *text);

typedef struct {
    const char *path;
    Slice contents;
} WrittenFile;

// Holds back what is written, so that a failure changes nothing and one file can take many edits.
typedef struct {
    Diagnostics *diagnostics;
    FileReader reader;
    VEC(WrittenFile) written;
} Files;

bool files_read(Files *files, const char *path, Slice *contents);
void files_write(Files *files, const char *path, Slice contents);

typedef struct {
    Slice bytes; // up to the end of the file, or of the label's data
    Location location;
} PlaceData;

bool place_read(Files *files, const Place *place, PlaceData *data);
// Writes a whole file, or replaces `old_size` bytes inside one.
bool place_write(Files *files, const Place *place, size_t old_size, Slice bytes);
