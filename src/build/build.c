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

// Every file that has been looked for in the tree, found or not.
static void add_tree_files(const Workspace *workspace, Strings *paths)
{
    for (size_t i = 0; i < workspace->tree.capacity; i++)
        if (workspace->tree.entries[i].key.data)
            vec_push(workspace->arena, paths,
                     workspace_tree_path(workspace, workspace->tree.entries[i].key.data));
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
    add_tree_files(&tree->patched, &tree->files);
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

// A step that finds the need for a correction stops the run, which then starts again.
static Status run_afresh(Build *build, Diagnostics diagnostics)
{
    size_t corrections = build->corrections.count;
    build->diagnostics = diagnostics;
    const Workspace *patched = &build->tree->patched;
    build->workspace = (Workspace){build->arena, patched->session, patched->root, .latest = {0}};
    vec_each (file, &patched->versions)
        workspace_add(&build->workspace, arena_copy(build->arena, *file, sizeof(File)));
    build->printed = build->logged = buffer_new(build->arena);
    Status status = run_steps(build);
    return build->corrections.count > corrections ? run_afresh(build, diagnostics) : status;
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
        if ((later && !later->removed && later->step > run->job.step) ||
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

// The first run may show that a step needs a listing, or that sources need corrections.
static Status run_and_verify(Build *build, Diagnostics before)
{
    Status status = run_afresh(build, before);
    if (missed_a_listing(build)) {
        build->keeps_listings = true;
        status = run_afresh(build, before);
    }
    if (status == STATUS_OK && !(offsets_check_names(build) && layout_check_cartridges(build) &&
                                 layout_check_neighbours(build)))
        status = STATUS_ERROR;
    if (status == STATUS_OK && addresses_follow(build))
        status = run_afresh(build, before);
    vec_each (run, &build->runs)
        warn_of_leftovers(build, run);
    return status == STATUS_OK && !verify_build(build) ? STATUS_ERROR : status;
}

static bool has_script(const Build *build)
{
    vec_each (run, &build->runs)
        if (run->kind == STEP_SCRIPT)
            return true;
    return false;
}

Status build_run(Build *build)
{
    const Plan *plan = &build->plan;
    Status status =
        plan_make(&build->tree->project, build->request.choice, &build->plan, &build->diagnostics);
    if (status != STATUS_OK)
        return status;
    build->request.modded |= plan->expects_differences || build->tree->mods.count;
    if (build->request.output)
        build->folder = variant_folder(build);

    // A build that verifies as it stands is never altered. References show that before the script
    // runs; checksums alone can show it only afterwards.
    Diagnostics before = build->diagnostics;
    build->follows_offsets = plan->references || !(plan->checksums.count || plan->checksum_file);
    status = run_and_verify(build, before);
    if (!build->follows_offsets && build->verdict != VERDICT_VERIFIED && has_script(build)) {
        build->follows_offsets = true;
        build->verdict = VERDICT_NOTHING_TO_CHECK;
        status = run_and_verify(build, before);
    }
    if (status == STATUS_OK && build->verdict == VERDICT_MISMATCH)
        explain_mismatch(build);
    return status;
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

Strings build_notes(const Build *build)
{
    Strings lines = {0};
    vec_each (run, &build->runs) {
        Slice notes = buffer_slice(&run->job.notes);
        for (Slice line; slice_split(&notes, '\n', &line);)
            vec_push(build->arena, &lines, slice_string(build->arena, line));
    }
    return lines;
}

Strings build_inputs(const Build *build)
{
    Strings paths = {0};
    add_tree_files(&build->workspace, &paths);
    vec_each (path, &build->copied)
        vec_push(build->arena, &paths, workspace_tree_path(&build->workspace, *path));
    return paths;
}
