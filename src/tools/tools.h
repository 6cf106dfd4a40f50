// The commands that work on files alone. Each runs from the command line or as a step of a build.
#pragma once

#include "job/job.h"

typedef struct {
    const char *name;
    const char *summary; // one line, for "lave --help"
    const char *help;    // usage, options and examples, for "lave NAME --help"
    // `arguments` are those after the tool's name.
    Status (*run)(Job *job, Strings arguments);
    bool is_cached;              // worth it for tools that assemble
    bool needs_existing_folders; // otherwise the folders of its outputs are made
    bool touches_outputs;        // make goes by times, so it must see even an unchanged file as new
} Tool;

// Null-terminated.
extern const Tool *const tools[];

const Tool *tool_find(const char *name);
// Gives the job the results of an earlier run, if they still hold. If not, sets the key under which
// to store its record, or null. `context` is as for record_key.
bool tool_replay(const Tool *tool, Job *job, Strings arguments, const char *context, Hash **key);
Status tool_run(const Tool *tool, Job *job, Strings arguments);

extern const Tool asm_tool;
extern const Tool verify_tool;
extern const Tool pack_tool;
extern const Tool image_tool;
extern const Tool patch_tool;
extern const Tool gfx_tool;
extern const Tool basic_tool;
