#include "job/record.h"

#include "base/os.h"

#include <string.h>

enum { WIDTH = 4, IS_SAVED_RANGE = 1, REMOVED = 2 };

Hash record_key(const Job *job, Strings arguments, const char *context)
{
    const char *root = os_real_path(job->arena, job->workspace->root);
    Hash key = hash_add(job->workspace->session->toolchain.identity, slice_of(root ? root : ""));
    key = hash_add(key, slice_of(context));
    key = hash_add(key, slice_of(job->abridge ? "abridged" : "whole"));
    vec_each (alteration, &job->alterations)
        key = hash_add(
            key, slice_of(text_format(job->arena, "%s %zu %zu %s", alteration->path,
                                      alteration->offset, alteration->removed, alteration->text)));
    vec_each (argument, &arguments)
        key = hash_add(key, slice_of(*argument));
    return key;
}

// A field is its length, its bytes and a zero byte.
static void put_field(Buffer *out, Slice field)
{
    buffer_number(out, field.size, WIDTH);
    buffer_add(out, field);
    buffer_byte(out, 0);
}

static Slice take_field(Reader *reader)
{
    Slice field = reader_take(reader, reader_number(reader, WIDTH));
    reader->overrun |= reader_number(reader, 1) != 0;
    return reader->overrun ? SLICE("") : field;
}

static bool inputs_are_unchanged(Job *job, Reader *reader)
{
    for (size_t count = reader_number(reader, WIDTH); count-- && !reader->overrun;) {
        Input now = job_look_at(job, take_field(reader).data);
        if (!slice_equal(take_field(reader), slice_of(now.found ? now.found : "")) ||
            !slice_equal(take_field(reader), hash_slice(&now.hash)))
            return false;
    }
    return !reader->overrun;
}

static bool take_results(Job *job, Reader *reader)
{
    for (size_t count = reader_number(reader, WIDTH); count-- && !reader->overrun;) {
        const char *path = take_field(reader).data;
        File *file = job_write(job, path, take_field(reader));
        file->address = (uint32_t)reader_number(reader, WIDTH);
        file->padding = (uint32_t)reader_number(reader, WIDTH);
        uint64_t flags = reader_number(reader, 1);
        file->is_saved_range = flags & IS_SAVED_RANGE;
        file->removed = flags & REMOVED;
    }
    job->alterations = (Alterations){0};
    for (size_t count = reader_number(reader, WIDTH); count-- && !reader->overrun;) {
        Alteration alteration = {.path = take_field(reader).data};
        alteration.offset = reader_number(reader, WIDTH);
        alteration.removed = reader_number(reader, WIDTH);
        alteration.text = take_field(reader).data;
        vec_push(job->arena, &job->alterations, alteration);
    }
    job->output = buffer_around(job->arena, take_field(reader));
    job->log = buffer_around(job->arena, take_field(reader));
    job->notes = buffer_around(job->arena, take_field(reader));
    job->abridged = reader_number(reader, 1);
    return !reader->overrun;
}

bool record_replay(Job *job, Hash key)
{
    Reader reader = {0};
    if (!cache_get(job->arena, &job->workspace->session->cache, key, &reader.rest))
        return false;
    // A failure of ca65 met here will be met again, and reported, when the job runs.
    Diagnostics ignored = {.arena = job->arena};
    Job trial = *job;
    trial.diagnostics = &ignored;
    if (!inputs_are_unchanged(&trial, &reader) || !take_results(&trial, &reader))
        return false;
    trial.diagnostics = job->diagnostics;
    *job = trial;
    return true;
}

void record_store(Job *job, Hash key)
{
    if (job->uncacheable || job->read_abridged)
        return;
    Diagnostics ignored = {.arena = job->arena};
    Buffer out = buffer_new(job->arena);
    size_t size = job->output.size + job->log.size + 256 * job->inputs.count;
    vec_each (file, &job->outputs)
        size += 256 + (*file)->contents.size;
    buffer_reserve(&out, size);

    buffer_number(&out, job->inputs.count, WIDTH);
    vec_each (input, &job->inputs) {
        put_field(&out, slice_of(input->path));
        put_field(&out, slice_of(input->found ? input->found : ""));
        put_field(&out, hash_slice(&input->hash));
    }
    buffer_number(&out, job->outputs.count, WIDTH);
    vec_each (output, &job->outputs) {
        File *file = *output;
        Slice contents;
        if (!file_contents(job->workspace, file, &contents, &ignored))
            return;
        put_field(&out, slice_of(file->path));
        put_field(&out, contents);
        buffer_number(&out, file->address, WIDTH);
        buffer_number(&out, file->padding, WIDTH);
        buffer_byte(&out,
                    (file->is_saved_range ? IS_SAVED_RANGE : 0U) | (file->removed ? REMOVED : 0U));
    }
    buffer_number(&out, job->alterations.count, WIDTH);
    vec_each (alteration, &job->alterations) {
        put_field(&out, slice_of(alteration->path));
        buffer_number(&out, alteration->offset, WIDTH);
        buffer_number(&out, alteration->removed, WIDTH);
        put_field(&out, slice_of(alteration->text));
    }
    put_field(&out, buffer_slice(&job->output));
    put_field(&out, buffer_slice(&job->log));
    put_field(&out, buffer_slice(&job->notes));
    buffer_byte(&out, job->abridged);
    cache_put(job->arena, &job->workspace->session->cache, key, buffer_slice(&out));
}
