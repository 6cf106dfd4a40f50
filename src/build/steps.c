// Runs a plan's steps in order. A step that assembles is done as soon as its source is evaluated:
// ca65 and ld65 finish its files in the background, while the steps after it run.
#include "build/internal.h"

#include "base/path.h"
#include "job/record.h"

#include <string.h>
#include <strings.h>

static bool is_program(Arena *arena, const char *word, const char *name)
{
    const char *base = path_has_extension(word, ".exe") ? path_stem(arena, word) : path_name(word);
    return strcasecmp(base, name) == 0;
}

static bool is_python(const char *word)
{
    const char *name = path_name(word);
    return text_starts(name, "python") && !name[6 + strspn(name + 6, "0123456789.")];
}

static StepRun recognise(Build *build, const Step *step)
{
    StepRun run = {step, STEP_TOOL, .arguments = strings_from(step->words, 1)};
    const char *program = step->words.count ? step->words.items[0] : "";
    const char *first = run.arguments.count ? run.arguments.items[0] : "-";
    bool is_lave = is_program(build->arena, program, "lave");
    if (is_program(build->arena, program, "beebasm") || (is_lave && first[0] == '-')) {
        run.tool = &asm_tool;
    } else if (is_lave) {
        run.tool = tool_find(first);
        run.arguments = strings_from(step->words, 2);
    } else if (step->words.count) {
        run.tool = builtin_find(&build->workspace, step->words);
    }
    if (!run.tool)
        run.kind = is_python(program) && first[0] != '-' ? STEP_SCRIPT : STEP_SHELL;
    if (run.tool == &asm_tool && build->request.listing)
        vec_push(build->arena, &run.arguments, "-v");
    if (run.tool == &basic_tool && build->request.listing && run.arguments.count &&
        text_equal(run.arguments.items[0], "run"))
        vec_push(build->arena, &run.arguments, "--listing");
    return run;
}

// The program that an outside step needs and PATH lacks, or null.
static const char *missing_program(const Build *build, const StepRun *run)
{
    static const char *const shell_words[] = {"cd",    "exit", "export", "set",
                                              "unset", ".",    "command"};
    if (run->kind == STEP_TOOL || !run->step->words.count)
        return NULL;
    const char *name = run->step->words.items[0];
    for (size_t i = 0; i < COUNT(shell_words); i++)
        if (text_equal(name, shell_words[i]))
            return NULL;
    return strchr(name, '/') || environment_find_program(build, name) ? NULL : name;
}

// What follows the comparison only packs the verified files, so the build can stand without it.
static bool check_programs(Build *build)
{
    vec_each (run, &build->runs) {
        const char *name = missing_program(build, run);
        if (name && !run->step->after_comparison)
            return report_error(&build->diagnostics, run->step->at,
                                "this build needs '%s', which is not on PATH", name);
        if (!name)
            continue;
        report_warning(&build->diagnostics, run->step->at,
                       "'%s' is not on PATH, so no image is made; the binaries are kept", name);
        vec_each (other, &build->runs)
            other->skipped = other->step->after_comparison;
        break;
    }
    return true;
}

Job step_new_job(Build *build, const StepRun *run, Diagnostics *diagnostics)
{
    size_t index = (size_t)(run - build->runs.items);
    Job job = job_new(&build->workspace, diagnostics, FIRST_STEP + index);
    job.detail = build->request.detail;
    job.abridge = !build->request.listing && !(build->keeps_listings && run->step->redirect);
    vec_each (correction, &build->corrections) {
        if (correction->step == job.step) {
            job_alter(&job, correction->alteration);
            buffer_text(&job.notes, correction->note);
        }
    }
    return job;
}

bool report_failed_step(Build *build, const StepRun *run, Outcome outcome)
{
    report_error(&build->diagnostics, run->step->at, "'%s' failed with status %d", run->step->line,
                 outcome.status);
    Buffer printed = buffer_around(build->arena, outcome.output);
    buffer_add(&printed, outcome.errors);
    report_attachment(&build->diagnostics, buffer_slice(&printed));
    return false;
}

static bool run_shell(Build *build, StepRun *run)
{
    const char *words[] = {"/bin/sh", "-c", run->step->line};
    Command command = {STRINGS(words), .folder = NULL};
    Outcome outcome;
    if (!mirror_prepare(build, &run->job, &command))
        return false;
    int error = os_run(build->arena, command, &outcome);
    if (error)
        return report_error(&build->diagnostics, run->step->at, "cannot run '%s': %s",
                            run->step->line, os_error_text(error));
    if (outcome.status)
        return report_failed_step(build, run, outcome);
    run->job.output = buffer_around(build->arena, outcome.output);
    run->job.log = buffer_around(build->arena, outcome.errors);
    return mirror_collect(build, &run->job);
}

// What, besides its arguments and inputs, a step's result depends on.
static const char *record_context(const Build *build)
{
    Buffer context = buffer_new(build->arena);
    buffer_format(&context, "%s\n%d%d\n%s\n", build->plan.label, build->plan.keeps_layout,
                  build->follows_offsets, build->plan.references ? build->plan.references : "");
    vec_each (run, &build->runs)
        if (run->kind == STEP_SCRIPT)
            buffer_format(&context, "%s\n", run->step->line);
    vec_each (offset, &build->plan.offsets)
        buffer_format(&context, "%s=%s\n", offset->name, offset->value);
    return context.data;
}

static bool run_tool_step(Build *build, StepRun *run)
{
    Job *job = &run->job;
    Status status = STATUS_OK;
    if (!tool_replay(run->tool, job, run->arguments, build->record_context, &run->key)) {
        if (run->tool->is_cached)
            vec_each (later, &build->runs)
                if (later > run && later->kind == STEP_SCRIPT && !later->skipped)
                    script_start_early(build, later);
        status = tool_run(run->tool, job, run->arguments);
        bool has_layout = job->program && build->plan.references && build->plan.keeps_layout;
        if (status == STATUS_OK && has_layout &&
            !((run->tool != &asm_tool || padding_adjust(build, run)) && layout_check(build, run)))
            return false;
    }
    if (status == STATUS_MISMATCH)
        build->verdict = VERDICT_MISMATCH;
    if (status != STATUS_OK && !build->diagnostics.errors)
        report_error(&build->diagnostics, run->step->at, "'%s' failed", run->step->line);
    else if (status != STATUS_OK && !vec_last(&build->diagnostics.list)->location.file &&
             run->step->at.file)
        report_note(&build->diagnostics, run->step->at, "in the step '%s'", run->step->line);
    return status == STATUS_OK;
}

// The file that a shell would have made of the step's standard output.
static bool redirect_output(Build *build, const StepRun *run)
{
    Job job = step_new_job(build, run, &build->diagnostics);
    const char *path = workspace_clean(&build->workspace, run->step->redirect);
    if (text_equal(path, "/dev/null"))
        return true;
    const File *old = run->step->appends ? workspace_find(&build->workspace, path, job.step) : NULL;
    Buffer *text = old ? old->growing : NULL;
    if (!text) {
        Slice start = SLICE("");
        if (run->step->appends && job_try_read(&job, path, &start) && build->diagnostics.errors)
            return false;
        text = NEW(build->arena, Buffer);
        *text = buffer_around(build->arena, start);
    }
    buffer_add(text, buffer_slice(&run->job.output));
    File *file = job_write(&job, path, buffer_slice(text));
    file->growing = text;
    file->abridged = run->job.abridged || (old && old->abridged);
    job_commit(&job);
    return true;
}

static void write_beside(Build *build, const StepRun *run, const char *source,
                         const char *extension)
{
    Job job = step_new_job(build, run, &build->diagnostics);
    job_write(&job, text_format(build->arena, "%s%s", path_stem(build->arena, source), extension),
              buffer_slice(&run->job.output));
    job_commit(&job);
}

// Listings and scripts' chatter go to files. Whatever else a step prints is shown.
static bool deliver_output(Build *build, StepRun *run)
{
    const Job *job = &run->job;
    if (run->kind != STEP_TOOL)
        buffer_add(&build->logged, buffer_slice(&job->log));
    if (run->kind != STEP_SHELL && run->step->redirect)
        return redirect_output(build, run);
    if (!job->output.size)
        return true;
    if (run->kind == STEP_SCRIPT)
        write_beside(build, run, run->arguments.items[0], ".log");
    else if (run->kind == STEP_TOOL && build->request.listing && run->tool->is_cached &&
             job->inputs.count)
        write_beside(build, run, job->inputs.items[0].path, ".lst");
    else
        buffer_add(&build->printed, buffer_slice(&job->output));
    return true;
}

static bool run_step(Build *build, StepRun *run)
{
    if (run->kind != STEP_TOOL)
        encoder_flush(build->workspace.session->encoder);
    bool succeeded = run->kind == STEP_TOOL     ? run_tool_step(build, run)
                     : run->kind == STEP_SCRIPT ? script_run(build, run)
                                                : run_shell(build, run);
    if (!succeeded) {
        if (run->kind == STEP_TOOL && !run->step->redirect)
            buffer_add(&build->printed, buffer_slice(&run->job.output));
        return false;
    }
    job_commit(&run->job);
    return deliver_output(build, run);
}

static void list_runs(Build *build)
{
    build->runs.count = 0;
    vec_each (step, &build->plan.steps)
        vec_push(build->arena, &build->runs, recognise(build, step));
    build->record_context = record_context(build);
}

Status run_steps(Build *build)
{
    list_runs(build);
    bool succeeded = check_programs(build);
    vec_each (run, &build->runs)
        build->keeps_listings |= run->kind == STEP_SHELL && !run->skipped;
    vec_each (run, &build->runs)
        run->job = step_new_job(build, run, &build->diagnostics);

    StepRun *run = build->runs.items;
    for (; succeeded && run < build->runs.items + build->runs.count; run++) {
        succeeded = run->skipped || run_step(build, run);
        if (!succeeded && run->tool == &pack_tool && step_mentions(run->step, ".nes"))
            layout_explain_banks(build);
        if (!succeeded)
            run->key = NULL;
    }
    vec_each (started, &build->runs)
        script_stop(started);
    mirror_close(build);
    vec_each (done, &build->runs)
        if (done->key)
            record_store(&done->job, *done->key);
    return succeeded                            ? STATUS_OK
           : build->verdict == VERDICT_MISMATCH ? STATUS_MISMATCH
                                                : STATUS_ERROR;
}
