#include "cli/commands.h"

#include "cli/console.h"
#include "job/publish.h"
#include "job/record.h"

static bool gather_products(Job *job, Products *products)
{
    job_commit(job);
    vec_each (file, &job->outputs) {
        Product product = {.path = (*file)->path};
        if (!workspace_is_final(job->workspace, *file))
            continue;
        if (!file_contents(job->workspace, *file, &product.contents, job->diagnostics))
            return false;
        vec_push(job->arena, products, product);
    }
    return true;
}

static bool write_products(const Tool *tool, Job *job, Products products)
{
    PublishOptions options = {!tool->needs_existing_folders, tool->touches_outputs};
    PublishFailure failure = publish(job->arena, products, options);
    if (!failure.error)
        return true;
    const File *file = workspace_find(job->workspace, failure.product->path, SIZE_MAX);
    Location at = job->program ? program_locate(job->program, file->position) : NOWHERE;
    return report_publish_failure(job->diagnostics, at, failure);
}

Status run_tool(Arena *arena, const Tool *tool, Strings arguments)
{
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = {arena, session_open(arena), .root = "."};
    Job job = job_new(&workspace, &diagnostics, 1);
    Hash *key = NULL;
    Products products = {0};
    Status status =
        tool_replay(tool, &job, arguments, "", &key) ? STATUS_OK : tool_run(tool, &job, arguments);
    if (status == STATUS_OK && !gather_products(&job, &products))
        status = STATUS_ERROR;
    if (!console_print(buffer_slice(&job.output)) && status == STATUS_OK)
        status = STATUS_ERROR;
    console_print_error(buffer_slice(&job.log));
    if (status == STATUS_OK && !write_products(tool, &job, products))
        status = STATUS_ERROR;
    if (status == STATUS_OK && key)
        record_store(&job, *key);
    if (status == STATUS_USAGE)
        console_usage_error(&diagnostics, tool->name);
    console_report(&diagnostics, job.style);
    session_close(workspace.session);
    return status;
}
