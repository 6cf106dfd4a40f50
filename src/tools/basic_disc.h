// What a BASIC program sees as its disc: an image or a folder, and files supplied besides.
#pragma once

#include "image/container.h"
#include "interpreter/interpreter.h"
#include "job/job.h"

typedef struct {
    Job *job;
    Container image;
    const char *folder;            // if there is no image
    const char *listing_extension; // a name may leave it out, and so mean the tokenised program
    VEC(FoundFile) supplied;
} BasicDisc;

// Opens an image or a folder. Any other file is a program: its folder is opened, and `*program`
// set to its name there.
bool basic_disc_open(BasicDisc *disc, Job *job, const char *path, const char **program);
// FILE[=NAME[,LOAD[,EXEC]]], where FILE may be on the image, as ":2.$.NAME". It is on every drive.
bool basic_disc_supply(BasicDisc *disc, const char *operand);
FileFinder basic_disc_finder(BasicDisc *disc);
