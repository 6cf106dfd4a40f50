#include "tools/tools.h"

#include "job/record.h"

const Tool *const tools[] = {
    &asm_tool, &verify_tool, &pack_tool, &image_tool, &patch_tool, &gfx_tool, &basic_tool, NULL,
};

const Tool *tool_find(const char *name)
{
    const Tool *const *tool = tools;
    while (*tool && !text_equal((*tool)->name, name))
        tool++;
    return *tool;
}

bool tool_replay(const Tool *tool, Job *job, Strings arguments, const char *context, Hash **key)
{
    *key = NULL;
    if (!tool->is_cached || job->detail != DETAIL_BYTES)
        return false;
    Hash hash = hash_add(record_key(job, arguments, context), slice_of(tool->name));
    if (record_replay(job, hash))
        return true;
    *key = arena_copy(job->arena, &hash, sizeof hash);
    return false;
}

Status tool_run(const Tool *tool, Job *job, Strings arguments)
{
    size_t messages = job->diagnostics->list.count;
    Status status = tool->run(job, arguments);
    // A record holds no diagnostics, so a job that warns runs, and warns, every time.
    job->uncacheable |= job->diagnostics->list.count > messages;
    return status;
}
