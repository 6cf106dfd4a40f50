// One run of one tool. A tool reads and writes only through its Job, and nothing it writes is seen
// until it has succeeded. So the same code serves the command line and the steps of a build, a
// failure leaves nothing half done, and the result can be cached by what was read.
#pragma once

#include "base/files.h"
#include "job/workspace.h"

typedef struct {
    const char *path;  // as it was asked for
    const char *found; // the file that it meant; null if none could be read
    Hash hash;
    bool from_tree;
} Input;

// A change that a job sees in a text file.
typedef struct {
    const char *path;
    size_t offset; // in the file with LF line ends
    size_t removed;
    const char *text;
} Alteration;

typedef VEC(Alteration) Alterations;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Workspace *workspace;
    size_t step;
    // What the caller wants of a tool that assembles
    Detail detail;
    bool abridge;            // leave the listing out
    Alterations alterations; // last in the file first

    Buffer output; // standard output
    Buffer log;    // standard error, apart from diagnostics
    Buffer notes;  // what a build changed to make this step work, a line each
    VEC(Input) inputs;
    VEC(File *) outputs;
    const Program *program; // left by a tool that assembles
    DiagnosticStyle style;
    bool abridged;      // there was a listing to leave out
    bool read_abridged; // the result is void: the build must be run again, with listings
    bool uncacheable;   // the result depends on something besides the arguments and inputs
} Job;

Job job_new(Workspace *workspace, Diagnostics *diagnostics, size_t step);

// Gives null, or why the file cannot be read. A zero byte follows the contents.
const char *job_try_read(Job *job, const char *path, Slice *contents);
// Reports a failure.
bool job_read(Job *job, const char *path, Slice *contents);
// Reads as job_try_read does, and applies the job's alterations.
FileReader job_reader(Job *job);
void job_alter(Job *job, Alteration alteration);
// A further alteration, at a position in the job's program.
Alteration job_alteration_at(const Job *job, Position at, size_t removed, const char *text);
// Records the input as job_try_read would, without keeping its contents.
Input job_look_at(Job *job, const char *path);

// The contents must live as long as the job's arena, and a zero byte must follow them.
File *job_write(Job *job, const char *path, Slice contents);
// Writes what ca65 and ld65 make of the range. They run in the background.
File *job_write_range(Job *job, const SavedRange *range);
void job_remove(Job *job, const char *path);

// Reports an output that is one of the job's own inputs on disc. If `among` is given, only inputs
// whose paths are its keys count.
bool job_spares_inputs(Job *job, const Table *among);

// Lets later steps see the outputs.
void job_commit(Job *job);
