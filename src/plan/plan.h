// The steps of one build, and what its results should be. lave holds no steps of its own: a plan
// comes from the project's lave.ini, else from asking make, else from its one source file.
#pragma once

#include "base/diagnostics.h"
#include "base/files.h"

typedef struct {
    const char *line; // as a shell would take it
    Location at;
    Strings words;        // empty if the line needs a shell
    const char *redirect; // the file that takes standard output, or null
    bool appends;
    bool after_comparison; // so it can only be packing what has been verified
} Step;

// One NAME = VALUE of lave.ini.
typedef struct {
    const char *section;
    const char *name;
    const char *value;
    Location at;
} Entry;

typedef VEC(Entry) Entries;

typedef struct {
    const char *root;     // absolute
    const char *name;     // the folder or file, as the user gave it
    const char *source;   // for a project that is one source file
    const char *makefile; // for a project that make describes
    Slice makefile_text;
    bool makefile_differs; // from the file on disc, by a source patch or in its line ends
    Entries ini;
} Project;

typedef struct {
    const char *variant; // null if the project has none
    const char *label;   // the variant and settings, fit to name a folder; may be empty
    Strings settings;    // NAME=VALUE, for the environment of outside commands
    VEC(Step) steps;
    const char *references; // a folder of files that those in `outputs` should equal, or null
    const char *outputs;    // null: wherever the build puts a file of that name
    const char *checksum_file;
    Entries checksums;
    Entries offsets;
    bool expects_differences;
    bool keeps_layout; // files may be padded or refused, to lie as their references do
} Plan;

// What to build, as the user put it.
typedef struct {
    Strings settings; // NAME=VALUE
    Strings targets;  // for make
} Choice;

// The projects at a path: itself, or else those in its subfolders. Sets only `root`, `name` and,
// for a file, `source`.
typedef VEC(Project) Projects;
bool projects_find(const char *path, Projects *projects, Diagnostics *diagnostics);
// Reads the project's lave.ini and Makefile. Only one thread may do so at a time.
bool project_load(Project *project, FileReader files, Diagnostics *diagnostics);

// Every variant's name; empty if there is only the one way to build.
Status project_variants(const Project *project, Choice choice, Strings *variants,
                        Diagnostics *diagnostics);
// Whether any step names a file with this extension.
bool plan_mentions(const Plan *plan, const char *extension);
bool step_mentions(const Step *step, const char *extension);

Status plan_make(const Project *project, Choice choice, Plan *plan, Diagnostics *diagnostics);
