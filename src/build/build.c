#include "build/internal.h"

#include "base/path.h"
#include "patch/unified.h"

// The patched files are the workspace's first step.
static bool apply_mods(Tree *tree, Diagnostics *diagnostics)
{
    Job job = job_new(&tree->patched, diagnostics, MODS_STEP);
    PatchedFiles changed = {0};
    vec_each (path, &tree->mods) {
        Slice patch;
        int error = os_read_file(job.arena, *path, &patch);
        if (error)
            return report_error(diagnostics, NOWHERE, "cannot read '%s': %s", *path,
                                os_error_text(error));
        if (!unified_apply(diagnostics, *path, patch, job_reader(&job), &changed))
            return false;
    }
    vec_each (file, &changed) {
        const char *on_disc = job_look_at(&job, file->path).found;
        job_write(&job, on_disc ? on_disc : file->path, file->contents)->removed = file->removed;
    }
    job_commit(&job);
    return true;
}

static void add_tree_inputs(const Job *job, Strings *paths)
{
    vec_each (input, &job->inputs)
        if (input->from_tree || !input->found)
            vec_push(
                job->arena, paths,
                workspace_tree_path(job->workspace, input->found ? input->found : input->path));
}

bool tree_open(Tree *tree, Session *session, Project project, Strings mods,
               Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    *tree =
        (Tree){project, {arena, session, project.root, .latest = {0}}, mods, strings_from(mods, 0)};
    bool applied = apply_mods(tree, diagnostics);
    Job job = job_new(&tree->patched, diagnostics, FIRST_STEP);
    bool loaded = applied && project_load(&tree->project, job_reader(&job), diagnostics);
    add_tree_inputs(&job, &tree->files);
    vec_each (file, &tree->patched.versions)
        vec_push(arena, &tree->files, workspace_tree_path(&tree->patched, (*file)->path));
    return loaded;
}

Build *build_new(const Tree *tree, BuildRequest request)
{
    Arena *arena = arena_new();
    Build *build = NEW(arena, Build);
    *build = (Build){arena, {.arena = arena}, tree, request, .keeps_listings = request.listing};
    return build;
}

void build_free(Build *build)
{
    arena_free(build->arena);
}

static Status run_afresh(Build *build, Diagnostics diagnostics)
{
    build->diagnostics = diagnostics;
    const Workspace *patched = &build->tree->patched;
    build->workspace = (Workspace){build->arena, patched->session, patched->root, .latest = {0}};
    vec_each (file, &patched->versions)
        workspace_add(&build->workspace, arena_copy(build->arena, *file, sizeof(File)));
    build->printed = buffer_new(build->arena);
    return run_steps(build);
}

static bool missed_a_listing(const Build *build)
{
    vec_each (run, &build->runs)
        if (run->job.read_abridged)
            return true;
    return false;
}

// The Elite trees commit their last outputs, so a step can read one and never know.
static void warn_of_leftovers(Build *build, const StepRun *run)
{
    const char *outputs = build->plan.outputs;
    Strings named = {0};
    vec_each (input, &run->job.inputs) {
        if (!input->from_tree || strings_contain(named, input->found))
            continue;
        const File *later = workspace_find(&build->workspace, input->found, SIZE_MAX);
        if ((later && later->step > run->job.step) ||
            (outputs && !text_equal(outputs, ".") &&
             text_equal(path_folder(build->arena, input->found), outputs))) {
            vec_push(build->arena, &named, input->found);
            report_warning(&build->diagnostics, run->step->at,
                           "'%s' reads '%s', which is left over from an earlier build",
                           run->step->line, input->found);
        }
    }
}

// Mods give a build a folder of its own, so that they do not replace the verified files.
static const char *variant_folder(const Build *build)
{
    Strings parts = {0};
    if (*build->plan.label)
        vec_push(build->arena, &parts, build->plan.label);
    vec_each (mod, &build->tree->mods)
        vec_push(build->arena, &parts, path_stem(build->arena, *mod));
    const char *output = build->request.output;
    return parts.count ? path_join(build->arena, output, strings_join(build->arena, parts, "+"))
                       : output;
}

Status build_run(Build *build)
{
    Status status =
        plan_make(&build->tree->project, build->request.choice, &build->plan, &build->diagnostics);
    if (status != STATUS_OK)
        return status;
    build->request.modded |= build->plan.expects_differences || build->tree->mods.count;
    if (build->request.output)
        build->folder = variant_folder(build);

    // The first run may show that a step needs a listing, or that sources need corrections.
    Diagnostics before = build->diagnostics;
    status = run_afresh(build, before);
    if (missed_a_listing(build)) {
        build->keeps_listings = true;
        status = run_afresh(build, before);
    }
    if (status == STATUS_OK && !layout_check_neighbours(build))
        status = STATUS_ERROR;
    if (status == STATUS_OK)
        addresses_follow(build);
    if (status == STATUS_OK && build->corrections.count)
        status = run_afresh(build, before);
    vec_each (run, &build->runs)
        warn_of_leftovers(build, run);
    return status == STATUS_OK && !verify_build(build) ? STATUS_ERROR : status;
}

const Program *build_program(Build *build, StepRun *run, Detail detail)
{
    Job *job = &run->job;
    if (run->kind != STEP_TOOL || run->skipped || !run->tool->is_cached ||
        (job->program && job->detail >= detail))
        return job->program;
    Diagnostics repeated = {.arena = build->arena};
    Job again = step_new_job(build, run, &repeated);
    again.detail = detail;
    again.abridge = true;
    again.alterations = job->alterations;
    run->tool->run(&again, run->arguments);
    job->program = again.program;
    job->detail = detail;
    return job->program;
}

StepRun *build_find_range(Build *build, const File *file, Detail detail, const SavedRange **range)
{
    while (file && !file->is_saved_range)
        file = file->earlier;
    if (!file)
        return NULL;
    StepRun *run = &build->runs.items[file->step - FIRST_STEP];
    const Program *program = build_program(build, run, detail);
    *range = NULL;
    for (size_t i = 0; program && i < program->saves.count; i++)
        if (text_equal(workspace_clean(&build->workspace, program->saves.items[i].name),
                       file->path))
            *range = &program->saves.items[i];
    return *range ? run : NULL;
}

Strings build_inputs(const Build *build)
{
    Strings paths = {0};
    vec_each (run, &build->runs)
        add_tree_inputs(&run->job, &paths);
    return paths;
}
