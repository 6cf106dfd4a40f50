// Puts a program's saved ranges and other files on a disc, as BeebAsm's -do does.
#pragma once

#include "image/dfs.h"
#include "job/job.h"

typedef struct {
    const char *path;
    const char *template; // if set, the options below are ignored
    const char *boot_file;
    const char *title;
    unsigned boot_option;
    unsigned cycle;
} DiscOptions;

// The program is the job's.
bool write_disc(Job *job, const DiscOptions *options);
