// What the parts of a build need of one another.
#pragma once

#include "build/build.h"
#include "build/script_text.h"

enum { MODS_STEP = 1, FIRST_STEP };

// steps.c

Status run_steps(Build *build);
// A job like the step's own, but fresh.
Job step_new_job(Build *build, const StepRun *run, Diagnostics *diagnostics);
bool report_failed_step(Build *build, const StepRun *run, Outcome outcome);

// builtins.c

// The in-process version of a simple shell command, or null.
const Tool *builtin_find(const Workspace *workspace, Strings words);

// mirror.c

// Runs a command in a private copy of the project, and gives the job whatever it changes.
bool mirror_prepare(Build *build, Job *job, Command *command);
bool mirror_collect(Build *build, Job *job);
void mirror_close(Build *build);

// environment.c

// Fills `folder` with links to the programs that outside commands expect, and puts it on their
// PATH.
int environment_prepare(const Build *build, const char *folder, const char *const **environment);
// Finds a program as the commands in the copy do.
const char *environment_find_program(const Build *build, const char *name);

// script.c

// The step's script as it stands now, or null if it cannot be read yet.
const Script *script_of_step(Build *build, StepRun *run, Job *reader);
// Whether the file is the latest version of a saved range, and the script names it.
bool script_takes_range(const Build *build, const Script *script, const File *file);
// Starts the interpreter while the steps before it run.
void script_start_early(Build *build, StepRun *run);
bool script_run(Build *build, StepRun *run);
void script_stop(StepRun *run);

// offsets.c

// Whether a number could be the address of something particular in the range. Scripts use whole
// pages as fixed bounds, which the game's own code repeats.
bool is_inner_address(const SavedRange *range, uint32_t value);
// Where a byte of the range's reference is now. False if there is no reference, or no such byte.
bool follow_offset(Build *build, Job *job, const SavedRange *range, uint32_t was, uint32_t *now);

typedef struct Offsets Offsets;
Offsets *offsets_new(Build *build, StepRun *run, const Script *script);
// The value that a constant must have now. False, after an error, if that cannot be known.
bool offsets_value(Offsets *offsets, const Constant *constant, uint32_t *value);
bool offsets_check_literals(Offsets *offsets);
// Reports a name under [offsets] that binds nothing.
bool offsets_check_names(Build *build);

// extents.c

const char *range_path(const Build *build, const SavedRange *range);
// The next script after the step that names the range's file, or null.
const Script *script_taking(Build *build, StepRun *run, const SavedRange *range);
// With `only_if_changed`, the dearer limits are not sought for a file that ends where it did.
Extents extents_find(Build *build, StepRun *run, bool only_if_changed);

// padding.c

bool padding_adjust(Build *build, StepRun *run);

// layout.c

// Checks a step that has assembled.
bool layout_check(Build *build, StepRun *run);
bool layout_check_cartridges(Build *build);
// Adds to the error about a cartridge that disagrees with its header.
void layout_explain_banks(Build *build);
// Checks, once every step has run, that no file has grown into the place of a later step's.
bool layout_check_neighbours(Build *build);

// addresses.c

// Once every step has run, adds the corrections that the sources need. False if there are none.
bool addresses_follow(Build *build);

// self_checks.c

// Whether a modded game will pass its own checks on the files that the script takes. If not, there
// is a new correction or an error.
bool self_checks_pass(Build *build, StepRun *run, const Script *script);

// verification.c

// The reference for a file of the build, read through the job.
bool read_reference(const Build *build, Job *job, const char *path, Slice *reference);
bool verify_build(Build *build);
bool is_image(const char *path);

// explain.c

void explain_mismatch(Build *build);
