#include "job/job.h"

#include "base/os.h"

#include <errno.h>
#include <string.h>

Job job_new(Workspace *workspace, Diagnostics *diagnostics, size_t step)
{
    Arena *arena = workspace->arena;
    return (Job){arena,
                 diagnostics,
                 workspace,
                 step,
                 .output = buffer_new(arena),
                 .log = buffer_new(arena),
                 .notes = buffer_new(arena)};
}

typedef struct {
    Hash hash;
    Slice contents; // null data if the file has only been hashed
} TreeFile;

static int read_tree(Workspace *workspace, const char *path, bool keep, TreeFile *file)
{
    TableEntry *entry = table_entry(workspace->arena, &workspace->tree, slice_of(path));
    const TreeFile *known = entry->value;
    if (known && (known->contents.data || !keep)) {
        *file = *known;
        return 0;
    }
    const char *on_disc = workspace_tree_path(workspace, path);
    int error = keep ? os_read_file(workspace->arena, on_disc, &file->contents)
                     : hash_file(on_disc, &file->hash);
    if (error)
        return error;
    if (keep)
        file->hash = hash_bytes(file->contents);
    entry->value = arena_copy(workspace->arena, file, sizeof *file);
    return 0;
}

static int read_made(Job *job, File *made, TreeFile *file)
{
    if (made->removed || made->is_folder)
        return made->removed ? ENOENT : EISDIR;
    if (!file_contents(job->workspace, made, &file->contents, job->diagnostics))
        return EIO;
    if (made->growing)
        file->contents.data = slice_string(job->arena, file->contents);
    file->hash = hash_bytes(file->contents);
    job->read_abridged |= made->abridged;
    return 0;
}

// Fills in the input from a clean path. Without `contents`, a file in the tree is only hashed.
static int read_exactly(Job *job, const char *path, Input *input, Slice *contents)
{
    File *made = workspace_find(job->workspace, path, job->step);
    TreeFile file = {0};
    int error =
        made ? read_made(job, made, &file) : read_tree(job->workspace, path, contents, &file);
    if (error)
        return error;
    if (contents)
        *contents = file.contents;
    *input = (Input){input->path, path, file.hash, !made};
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

static const char *read_for_front_end(void *context, const char *path, Slice *contents)
{
    Job *job = context;
    const char *problem = job_try_read(job, path, contents);
    vec_each (alteration, &job->alterations) {
        if (problem || !text_equal(alteration->path, path))
            continue;
        Slice text = text_normalise(job->arena, *contents);
        Buffer changed = buffer_around(job->arena, slice_part(text, 0, alteration->offset));
        buffer_text(&changed, alteration->text);
        buffer_add(&changed, slice_part(text, alteration->offset + alteration->removed, SIZE_MAX));
        *contents = buffer_slice(&changed);
    }
    return problem;
}

void job_alter(Job *job, Alteration alteration)
{
    vec_push(job->arena, &job->alterations, alteration);
    Alteration *place = vec_last(&job->alterations);
    for (; place > job->alterations.items && place[-1].offset < alteration.offset; place--)
        place[0] = place[-1];
    *place = alteration;
}

Alteration job_alteration_at(const Job *job, Position at, size_t removed, const char *text)
{
    const SourceFile *file = sources_file(&job->program->sources, at);
    size_t offset = at - file->base;
    for (size_t i = job->alterations.count; i--;) {
        const Alteration *made = &job->alterations.items[i];
        if (text_equal(made->path, file->name) && made->offset + strlen(made->text) <= offset)
            offset = offset - strlen(made->text) + made->removed;
    }
    return (Alteration){file->name, offset, removed, text};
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
    file->encoding = encoder_submit_range(job->workspace->session->encoder, range);
    file->address = range->start;
    file->padding = range->padding;
    file->position = range->position;
    file->is_saved_range = true;
    return file;
}

void job_remove(Job *job, const char *path)
{
    job_write(job, path, SLICE(""))->removed = true;
}

// The same for every path to one file. Empty if there is no such file.
static Slice file_key(const Job *job, const char *path)
{
    FileInfo info = os_file_info(workspace_tree_path(job->workspace, path));
    uint64_t numbers[] = {info.device, info.inode};
    return (Slice){arena_copy(job->arena, numbers, sizeof numbers),
                   info.kind == FILE_REGULAR ? sizeof numbers : 0};
}

bool job_spares_inputs(Job *job, const Table *among)
{
    Table outputs = {0};
    vec_each (file, &job->outputs) {
        Slice key = file_key(job, (*file)->path);
        if (key.size)
            table_entry(job->arena, &outputs, key)->value = *file;
    }
    vec_each (input, &job->inputs) {
        if (!outputs.count || !input->from_tree ||
            (among && !table_get(among, slice_of(input->path))))
            continue;
        const File *file = table_get(&outputs, file_key(job, input->found));
        if (file)
            return report_error(job->diagnostics,
                                job->program ? program_locate(job->program, file->position)
                                             : NOWHERE,
                                "writing '%s' would overwrite an input", file->path);
    }
    return true;
}

void job_commit(Job *job)
{
    vec_each (file, &job->outputs)
        workspace_add(job->workspace, *file);
    encoder_start(job->workspace->session->encoder);
}
