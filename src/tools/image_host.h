// Moves an image's members to and from files on the host.
//
// An unpacked image is a folder of files with their .inf sidecars, and contents.txt, which holds
// the rest: the title, the boot option and the files' order. Drive 2 is a folder inside it.
#pragma once

#include "image/container.h"
#include "job/job.h"

bool host_read_image(Job *job, const char *path, Container *image);

// Reads FILE, with its sidecar if it has one, or FILE=NAME[,LOAD[,EXEC]]. `stated` tells whether
// either gave its addresses.
bool host_read_file(Job *job, const char *operand, unsigned side, Member *file, bool *stated);
// Adds files as above, folders and other images to `image`, whose kind is set. `path` is where it
// will be written, and so is not one of a folder's files.
bool host_gather(Job *job, Strings operands, unsigned side, Container *image, const char *path);

// Unpacks the chosen members, or the whole image if `chosen` is null.
void host_unpack(Job *job, const Container *image, const Members *chosen, const char *folder);
