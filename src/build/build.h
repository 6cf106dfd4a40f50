// One build of one variant: plan, run the steps in a private view of the project, verify, publish.
#pragma once

#include "base/os.h"
#include "job/publish.h"
#include "plan/plan.h"
#include "tools/tools.h"

// A project with its source patches applied, shared by the builds of its variants.
typedef struct {
    Project project;
    Workspace patched;
    Strings mods;
    Strings files; // that describe the project, as paths on disc
} Tree;

bool tree_open(Tree *tree, Session *session, Project project, Strings mods,
               Diagnostics *diagnostics);

typedef struct {
    Choice choice;
    const char *output; // the folder that holds each variant's folder; null to write nothing
    bool hides_output;  // from git
    bool modded;
    bool listing;
    Detail detail;
} BuildRequest;

typedef enum { STEP_TOOL, STEP_SCRIPT, STEP_SHELL } StepKind;

typedef struct {
    const Step *step;
    StepKind kind;
    const Tool *tool;
    Strings arguments; // the tool's, or the script's name and arguments
    bool skipped;
    Job job;
    Hash *key; // under which to store the job's record, or null
    struct Interpreter *interpreter;
} StepRun;

// A change that a step's source needs, because code has moved.
typedef struct {
    size_t step;
    Alteration alteration;
    const char *note;
} Correction;

typedef enum { UNCHECKED, SAME, DIFFERENT } Check;

typedef struct {
    const char *path;
    const File *file; // null if the build did not make it
    Slice contents;
    bool is_image;
    Check reference; // against the project's references or checksums
    Check published;
    Slice expected; // the reference's bytes, if there is one
} FileCheck;

static inline bool check_differs(const FileCheck *check)
{
    return check->reference == DIFFERENT || check->published == DIFFERENT;
}

typedef enum {
    VERDICT_NOTHING_TO_CHECK,
    VERDICT_VERIFIED,
    VERDICT_IMAGE_VERIFIED, // the image is the published one, though a reference differs
    VERDICT_MODDED,
    VERDICT_MISMATCH,
} Verdict;

typedef struct {
    Arena *arena;
    Diagnostics diagnostics;
    const Tree *tree;
    BuildRequest request;
    Plan plan;
    Workspace workspace;
    VEC(StepRun) runs;
    struct Mirror *mirror;
    const char *record_context;
    Strings copied; // every file that outside commands could have read
    bool keeps_listings;
    bool follows_offsets;
    VEC(Correction) corrections;

    VEC(FileCheck *) checks;
    Verdict verdict;
    bool is_other_version; // the tree's own image is not the published one
    Buffer printed;        // by steps whose output goes to no file
    Buffer logged;         // by outside commands, to standard error
    const char *folder;    // where this variant's files go
    Strings images;        // as published
} Build;

// Each build has an arena of its own, so builds can run on separate threads.
Build *build_new(const Tree *tree, BuildRequest request);
void build_free(Build *build);

// Plans, runs and verifies. A mismatch is the verdict, not a failure.
Status build_run(Build *build);
// Writes the build's files and `extras`, whose paths are relative to the variant's folder. After a
// mismatch, only removes the images of an earlier build.
Status build_publish(Build *build, Products extras);

// The program that a step assembled, at no less than this detail; null for other steps.
const Program *build_program(Build *build, StepRun *run, Detail detail);
// The step that saved the file's bytes as a range, before any script changed them in place.
StepRun *build_find_range(Build *build, const File *file, Detail detail, const SavedRange **range);
// Saved ranges that follow one another in memory, and how far they may grow.
typedef struct {
    const SavedRange *first;
    const SavedRange *last;
    uint32_t end;
    uint32_t padding;
    uint32_t limit;
    const char *limited_by;
    bool has_references;
    uint32_t reference_end;
    bool is_joined; // a script puts the next saved range straight after it
} Extent;

typedef VEC(Extent) Extents;

Extents build_extents(Build *build, StepRun *run);

// What the build changed to make the steps work, a line each.
Strings build_notes(const Build *build);
// The bytes that each saved range used in the last build to this folder: path to size_t.
Table build_last_sizes(const Build *build);
// Every file on disc that the build depends on.
Strings build_inputs(const Build *build);
