#include "cli/build_all.h"

#include "base/path.h"
#include "cli/console.h"
#include "plan/settings.h"
#include "report/report.h"

#include <stdatomic.h>

typedef struct {
    const BuildArguments *arguments;
    VEC(Build *) builds;
    Status *statuses;
    atomic_size_t next;
} Queue;

static Status queue_variants(Queue *queue, const Tree *tree, BuildRequest request,
                             Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Strings variants = {0};
    if (queue->arguments->all) {
        Status status = project_variants(&tree->project, request.choice, &variants, diagnostics);
        if (status != STATUS_OK)
            return status;
    }
    if (!variants.count)
        vec_push(arena, &queue->builds, build_new(tree, request));
    vec_each (variant, &variants) {
        request.choice.settings =
            settings_with(arena, request.choice.settings, "variant", *variant);
        vec_push(arena, &queue->builds, build_new(tree, request));
    }
    return STATUS_OK;
}

static Status queue_builds(Queue *queue, Session *session, Strings *inputs,
                           Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    const BuildArguments *arguments = queue->arguments;
    Projects projects = {0};
    if (!projects_find(arguments->project.path, &projects, diagnostics))
        return STATUS_ERROR;
    vec_each (project, &projects) {
        Tree *tree = NEW(arena, Tree);
        bool opened = tree_open(tree, session, *project, arguments->project.mods, diagnostics);
        vec_each (file, &tree->files)
            vec_push(arena, inputs, *file);
        if (!opened)
            return STATUS_ERROR;
        BuildRequest request = project_request(arena, &arguments->project, project);
        if (projects.count > 1 && arguments->project.output)
            request.output = path_join(arena, request.output, path_name(project->root));
        request.modded = arguments->modded;
        request.listing = arguments->listing;
        request.detail = arguments->symbols ? DETAIL_STATEMENTS : DETAIL_BYTES;
        Status status = queue_variants(queue, tree, request, diagnostics);
        if (status != STATUS_OK)
            return status;
    }
    return STATUS_OK;
}

static void *run_builds(void *context)
{
    Queue *queue = context;
    for (size_t i; (i = queue->next++) < queue->builds.count;)
        queue->statuses[i] = build_run(queue->builds.items[i]);
    return NULL;
}

// A build spends most of its time waiting for other processes, so there are more than processors.
static void run_queue(Arena *arena, Queue *queue)
{
    size_t count = MIN(queue->builds.count, (size_t)os_processor_count() * 2);
    Thread *threads = NEW_ARRAY(arena, Thread, count);
    queue->statuses = NEW_ARRAY(arena, Status, queue->builds.count);
    for (size_t i = 1; i < count; i++)
        os_thread_start(&threads[i], run_builds, queue);
    run_builds(queue);
    for (size_t i = 1; i < count; i++)
        os_thread_join(&threads[i]);
}

static Status publish_build(const BuildArguments *arguments, Build *build)
{
    Products extras = {0};
    if (arguments->symbols && build->verdict != VERDICT_MISMATCH)
        extras = report_symbols(build);
    return build_publish(build, extras);
}

static Status print_build(Build *build, Status status)
{
    Buffer report = buffer_new(build->arena);
    if (status == STATUS_OK || (status == STATUS_MISMATCH && build->checks.count))
        report_text(build, &report);
    bool printed = console_print(buffer_slice(&build->printed));
    console_print_error(buffer_slice(&build->logged));
    console_report(&build->diagnostics, (DiagnosticStyle){0});
    printed = printed && console_print(buffer_slice(&report));
    return printed || status != STATUS_OK ? status : STATUS_ERROR;
}

// An error outranks a mismatch, since it may hide one.
static Status worse(Status a, Status b)
{
    return a == STATUS_OK || (a == STATUS_MISMATCH && b != STATUS_OK) ? b : a;
}

static void keep_strings(Arena *arena, Strings *kept, Strings strings)
{
    vec_each (string, &strings)
        vec_push(arena, kept, slice_string(arena, slice_of(*string)));
}

BuildResult build_all(Arena *arena, const BuildArguments *arguments, bool wants_inputs)
{
    Diagnostics diagnostics = {.arena = arena};
    Session *session = session_open(arena);
    Queue queue = {.arguments = arguments};
    BuildResult result = {0};
    result.status = queue_builds(&queue, session, &result.inputs, &diagnostics);
    size_t count = result.status == STATUS_OK ? queue.builds.count : 0;
    if (count)
        run_queue(arena, &queue);
    if (!arguments->json)
        console_report(&diagnostics, (DiagnosticStyle){0});

    for (size_t i = 0; i < count; i++) {
        Build *build = queue.builds.items[i];
        Status *status = &queue.statuses[i];
        if (*status == STATUS_OK)
            *status = publish_build(arguments, build);
        if (!arguments->json)
            *status = print_build(build, *status);
        result.status = worse(result.status, *status);
        keep_strings(arena, &result.images, build->images);
        if (wants_inputs)
            keep_strings(arena, &result.inputs, build_inputs(build));
    }
    if (arguments->json) {
        Buffer report = buffer_new(arena);
        report_json(result.status, &diagnostics, queue.builds.items, queue.statuses, count,
                    &report);
        if (!console_print(buffer_slice(&report)))
            result.status = worse(result.status, STATUS_ERROR);
    }
    session_close(session);
    vec_each (build, &queue.builds)
        build_free(*build);
    return result;
}
