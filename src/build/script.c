// Runs a project's Python script through runner.py. Starting Python takes as long as assembling a
// game, so it starts early; and while a script keeps to open(), its every input is known, so it
// needs no work folder and its result is cached.
#include "build/internal.h"

#include "base/embedded.h"
#include "base/path.h"
#include "job/record.h"

#include <stdlib.h>

// A file that the script has opened for writing.
typedef struct {
    const char *path;
    Scratch scratch;
} Loan;

typedef struct Interpreter {
    const Script *script;
    Hash script_hash;
    bool is_free; // it needs more than open(), so it runs in a copy of the project
    Process process;
    Scratch source;
    Scratch output;
    Scratch errors;
    Scratch lent; // holds the latest file opened for reading
    VEC(Loan) written;
} Interpreter;

const Script *script_of_step(Build *build, StepRun *run, Job *reader)
{
    Slice text;
    const char *path = run->arguments.items[0];
    if (job_try_read(reader, path, &text))
        return NULL;
    Hash hash = vec_last(&reader->inputs)->hash;
    if (!run->interpreter || !hash_equal(run->interpreter->script_hash, hash)) {
        script_stop(run);
        run->interpreter = NEW(build->arena, Interpreter);
        run->interpreter->script = script_read(build->arena, path, text);
        run->interpreter->script_hash = hash;
    }
    return run->interpreter->script;
}

bool script_takes_range(const Build *build, const Script *script, const File *file)
{
    return file->is_saved_range && workspace_is_final(&build->workspace, file) &&
           script_names_file(build->arena, script, file->path);
}

static const char *interpreter_path(const Build *build, const StepRun *run)
{
    const char *name = run->step->words.items[0];
    bool in_project = name[0] != '/' && path_name(name) != name;
    const char *found = environment_find_program(
        build, in_project ? workspace_tree_path(&build->workspace, name) : name);
    return found ? found : name;
}

static int start(Build *build, StepRun *run, Command command)
{
    Arena *arena = build->arena;
    Interpreter *python = run->interpreter;
    bool confined = !python->is_free;
    int error = os_scratch_open(&python->source,
                                script_instrument(arena, python->script, build->plan.offsets));
    if (!error)
        error = os_scratch_open(&python->output, SLICE(""));
    if (!error)
        error = os_scratch_open(&python->errors, SLICE(""));

    // -S leaves out the site module, which is a third of the start and offers nothing to import.
    const char *words[] = {interpreter_path(build, run), confined ? "-BSc" : "-Bc",
                           embedded_runner_py.data, confined ? "confined" : "free",
                           python->source.path};
    command.arguments = STRINGS(words);
    vec_each (argument, &run->arguments)
        vec_push(arena, &command.arguments, *argument);
    command.output = &python->output;
    command.errors = &python->errors;
    command.channel = CHANNEL_TALK;
    return error ? error : os_start(arena, &command, &python->process);
}

void script_start_early(Build *build, StepRun *run)
{
    if (run->interpreter && run->interpreter->source.path[0])
        return;
    // For self_checks_pass.
    if (build->request.modded)
        encoder_expect_opcodes(build->workspace.session->encoder);
    Diagnostics later = {.arena = build->arena};
    Job reader = step_new_job(build, run, &later);
    const Script *script = script_of_step(build, run, &reader);
    if (script && start(build, run, (Command){.folder = "/"}))
        script_stop(run);
}

void script_stop(StepRun *run)
{
    Interpreter *python = run->interpreter;
    if (!python)
        return;
    os_kill(&python->process);
    os_scratch_close(&python->source);
    os_scratch_close(&python->output);
    os_scratch_close(&python->errors);
    os_scratch_close(&python->lent);
    vec_each (loan, &python->written)
        os_scratch_close(&loan->scratch);
}

// Answers a request to 'r'ead, 'w'rite, 'a'ppend to or 'u'pdate a file with the path to open, or
// with nothing if it is missing.
static int lend_file(Job *job, Interpreter *python, char kind, const char *path,
                     const char **answer)
{
    const char *clean = workspace_clean(job->workspace, path);
    vec_each (loan, &python->written) {
        if (text_equal(loan->path, clean)) {
            *answer = loan->scratch.path;
            return 0;
        }
    }
    Slice contents = SLICE("");
    *answer = "";
    if (kind != 'w' && job_try_read(job, path, &contents) && kind != 'a')
        return 0;
    Scratch *scratch = &python->lent;
    if (kind != 'r') {
        vec_push(job->arena, &python->written, (Loan){.path = clean});
        scratch = &vec_last(&python->written)->scratch;
    }
    os_scratch_close(scratch);
    *answer = scratch->path;
    return os_scratch_open(scratch, contents);
}

static bool serve(Build *build, StepRun *run, bool *escaped)
{
    Interpreter *python = run->interpreter;
    const Script *script = python->script;
    Offsets *offsets = offsets_new(build, run, script);
    if (!offsets || !offsets_check_literals(offsets))
        return false;
    size_t errors = build->diagnostics.errors;
    bool has_read = false;
    bool checks_left = build->request.modded;
    for (const char *request; (request = os_receive(build->arena, &python->process)) && *request;) {
        if (request[0] == 'x') {
            *escaped = true;
            return true;
        }
        const char *answer = "";
        size_t index = strtoul(request + 1, NULL, 10);
        uint32_t value = 0;
        int error = 0;
        if (request[0] != 'c')
            error = lend_file(&run->job, python, request[0], request + 1, &answer);
        else if (index < script->constants.count &&
                 offsets_value(offsets, &script->constants.items[index], &value))
            answer = text_format(build->arena, "%u", value);
        if (error)
            report_error(&build->diagnostics, run->step->at, "cannot give '%s' to the script: %s",
                         request + 1, os_error_text(error));
        if (build->diagnostics.errors > errors)
            return false;
        os_send(&python->process, (Slice){answer, slice_of(answer).size + 1});
        // While the script is busy with its files, there is time to spare.
        has_read |= request[0] == 'r' && *answer;
        if (checks_left && has_read && os_is_quiet(&python->process)) {
            checks_left = false;
            if (!self_checks_pass(build, run, script))
                return false;
        }
    }
    return !checks_left || self_checks_pass(build, run, script);
}

static bool run_afresh(Build *build, StepRun *run)
{
    Job *job = &run->job;
    Slice unread;
    if (!script_of_step(build, run, job))
        return job_read(job, run->arguments.items[0], &unread);
    Interpreter *python = run->interpreter;
    Command command = {.folder = "/"};
    if (python->is_free && !mirror_prepare(build, job, &command))
        return false;
    int error = python->process.id ? 0 : start(build, run, command);
    if (error)
        return report_error(&build->diagnostics, run->step->at, "cannot run '%s': %s",
                            run->step->words.items[0], os_error_text(error));
    bool escaped = false;
    if (!serve(build, run, &escaped))
        return false;
    if (escaped && !python->is_free) {
        // So far the script has touched nothing real, so it can start again.
        script_stop(run);
        python->is_free = true;
        python->written.count = 0;
        *job = step_new_job(build, run, &build->diagnostics);
        return run_afresh(build, run);
    }

    Outcome outcome = {.status = os_wait(&python->process)};
    outcome.output = os_scratch_read(build->arena, &python->output);
    outcome.errors = os_scratch_read(build->arena, &python->errors);
    if (outcome.status)
        return report_failed_step(build, run, outcome);
    job->output = buffer_around(build->arena, outcome.output);
    job->log = buffer_around(build->arena, outcome.errors);
    vec_each (loan, &python->written)
        job_write(job, loan->path, os_scratch_read(build->arena, &loan->scratch));
    return !python->is_free || mirror_collect(build, job);
}

bool script_run(Build *build, StepRun *run)
{
    Hash key = hash_file_identity(record_key(&run->job, run->step->words, build->record_context),
                                  interpreter_path(build, run));
    // Only a modded build has tried the game's own checks.
    key = hash_add(key, build->request.modded ? SLICE("modded") : SLICE("plain"));
    if (record_replay(&run->job, key))
        return true;
    run->key = arena_copy(build->arena, &key, sizeof key);
    return run_afresh(build, run);
}
