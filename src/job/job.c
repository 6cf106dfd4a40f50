#include "job/job.h"

#include "base/os.h"

#include <errno.h>

Job job_new(Workspace *workspace, Diagnostics *diagnostics, size_t step)
{
    Arena *arena = workspace->arena;
    return (Job){
        arena, diagnostics, workspace, step, .output = buffer_new(arena), .log = buffer_new(arena)};
}

// Fills in the input from a clean path. Without `contents`, a file in the tree is only hashed.
static int read_exactly(Job *job, const char *path, Input *input, Slice *contents)
{
    File *file = workspace_find(job->workspace, path, job->step);
    Slice bytes = {0};
    int error = 0;
    if (file && file->removed)
        error = ENOENT;
    else if (file)
        error = file_contents(job->workspace, file, &bytes, job->diagnostics) ? 0 : EIO;
    else if (contents)
        error = os_read_file(job->arena, workspace_tree_path(job->workspace, path), &bytes);
    else
        error = hash_file(workspace_tree_path(job->workspace, path), &input->hash);
    if (error)
        return error;
    if (file && file->growing)
        bytes.data = slice_string(job->arena, bytes);
    if (file || contents)
        input->hash = hash_bytes(bytes);
    if (contents)
        *contents = bytes;
    input->found = path;
    input->from_tree = !file;
    job->read_abridged |= file && file->abridged;
    return 0;
}

static const char *read_input(Job *job, const char *path, Slice *contents)
{
    Input input = {.path = path};
    const char *problem = NULL;
    int error = read_exactly(job, workspace_clean(job->workspace, path), &input, contents);
    if (error == ENOENT) {
        const char *match = workspace_match_loosely(job->workspace, path, job->step, &problem);
        if (match)
            error = read_exactly(job, match, &input, contents);
    }
    vec_push(job->arena, &job->inputs, input);
    return problem || !error ? problem : os_error_text(error);
}

const char *job_try_read(Job *job, const char *path, Slice *contents)
{
    return read_input(job, path, contents);
}

Input job_look_at(Job *job, const char *path)
{
    read_input(job, path, NULL);
    return *vec_last(&job->inputs);
}

bool job_read(Job *job, const char *path, Slice *contents)
{
    size_t errors = job->diagnostics->errors;
    const char *problem = job_try_read(job, path, contents);
    if (problem && job->diagnostics->errors == errors)
        report_error(job->diagnostics, NOWHERE, "cannot read '%s': %s", path, problem);
    return !problem;
}

static const char *read_for_front_end(void *job, const char *path, Slice *contents)
{
    return job_try_read(job, path, contents);
}

FileReader job_reader(Job *job)
{
    return (FileReader){read_for_front_end, job};
}

File *job_write(Job *job, const char *path, Slice contents)
{
    File *file = NEW(job->arena, File);
    *file = (File){workspace_clean(job->workspace, path), job->step, contents, .encoding = NULL};
    vec_push(job->arena, &job->outputs, file);
    return file;
}

File *job_write_range(Job *job, const SavedRange *range)
{
    File *file = job_write(job, range->name, (Slice){NULL, range->size});
    file->encoding = encoder_submit(job->workspace->session->encoder,
                                    (CellRun){range->cells, range->size, range->start});
    file->address = range->start;
    file->position = range->position;
    file->is_saved_range = true;
    return file;
}

void job_remove(Job *job, const char *path)
{
    job_write(job, path, SLICE(""))->removed = true;
}

void job_commit(Job *job)
{
    vec_each (file, &job->outputs)
        workspace_add(job->workspace, *file);
    encoder_start(job->workspace->session->encoder);
}
