// Turns each step of a build into commands that need no lave, and gathers the files that they read.
#include "export/export.h"

#include "base/path.h"
#include "export/disc.h"
#include "export/source.h"
#include "plan/shell.h"
#include "program/names.h"

#include <string.h>

enum { MOST_SEGMENTS = 249 }; // ca65's limit, less the segment for unsaved bytes

typedef struct {
    Build *build;
    Arena *arena;
    Products *products;
    Table paths;   // of the products
    Table stems;   // of the sources written
    Table sources; // the paths of every program's source files
    Strings folders;
    Strings ready_made;
    Buffer recipe;
    StepRun *run;
} Exporter;

// ca65 and ld65 have no way to put these in a string, nor make in a command.
static bool is_exportable(const char *path)
{
    for (const char *c = path; *c; c++)
        if ((uint8_t)*c < ' ' || *c == '"' || *c == '\\' || (uint8_t)*c == UINT8_MAX)
            return false;
    return path_is_inside(path);
}

static void add_file(Exporter *exporter, const char *path, Slice contents)
{
    if (names_claim(exporter->arena, &exporter->paths, path))
        vec_push(exporter->arena, exporter->products, (Product){path, contents});
}

static void add_command(Exporter *exporter, const char *line)
{
    buffer_byte(&exporter->recipe, '\t');
    for (const char *c = line; *c; c++)
        buffer_add(&exporter->recipe, *c == '$'    ? SLICE("$$")
                                      : *c == '\n' ? SLICE("\n\t")
                                                   : (Slice){c, 1});
    buffer_byte(&exporter->recipe, '\n');
}

// Gives the path of a file that the step reads, having copied it if no earlier command makes it.
static const char *add_input(void *context, const char *name)
{
    Exporter *exporter = context;
    Job job = job_new(&exporter->build->workspace, &exporter->build->diagnostics,
                      exporter->run->job.step);
    job.alterations = exporter->run->job.alterations;
    FileReader reader = job_reader(&job);
    Slice contents;
    if (reader.read(reader.context, name, &contents) || !is_exportable(job.inputs.items[0].found))
        return NULL;
    const char *path = job.inputs.items[0].found;
    const File *made = workspace_find(job.workspace, path, job.step);
    if (!made || made->step < exporter->build->runs.items[0].job.step)
        add_file(exporter, path, contents);
    return path;
}

static void add_link(Exporter *exporter, const char *stem, Slice source, Slice config,
                     const char *output)
{
    Arena *arena = exporter->arena;
    add_file(exporter, text_format(arena, "%s.s", stem), source);
    add_file(exporter, text_format(arena, "%s.cfg", stem), config);
    buffer_format(&exporter->recipe, "\t$(CA65) -g -o obj/%s.o %s.s\n", stem, stem);
    buffer_format(&exporter->recipe, "\t$(LD65) -C %s.cfg -Ln obj/%s.lbl obj/%s.o", stem, stem,
                  stem);
    size_t line_end = exporter->recipe.size;
    add_command(exporter, text_format(arena, "-o %s", shell_quote(arena, output)));
    exporter->recipe.data[line_end] = ' ';
}

// Where the export has a disc's file: a saved range, an input, or else a copy of its own.
static const char *find_disc_file(Exporter *exporter, const char *stem, const SavedFile *saves,
                                  const DfsFile *file)
{
    const Job *job = &exporter->run->job;
    for (size_t i = 0; i < job->program->saves.count; i++) {
        DfsFile named = {0};
        if (!dfs_parse_name(exporter->arena, job->program->saves.items[i].name, &named) &&
            named.directory == file->directory && text_equal(named.name, file->name))
            return saves[i].path;
    }
    Hash hash = hash_bytes(file->contents);
    vec_each (input, &job->inputs) {
        const char *path =
            input->found && hash_equal(input->hash, hash) ? add_input(exporter, input->path) : NULL;
        if (path)
            return path;
    }
    const char *name = names_portable(exporter->arena, &exporter->stems, file->name);
    const char *path = text_format(exporter->arena, "%s-files/%s.bin", stem, name);
    add_file(exporter, path, file->contents);
    return path;
}

static void add_disc(Exporter *exporter, const char *stem, const SavedFile *saves,
                     const File *image)
{
    DfsCatalogue catalogue;
    const char *paths[DFS_MOST_FILES];
    if (dfs_read(exporter->arena, image->contents, &catalogue))
        return;
    for (size_t i = 0; i < catalogue.count; i++)
        paths[i] = find_disc_file(exporter, stem, saves, &catalogue.files[i]);
    add_link(
        exporter,
        names_portable(exporter->arena, &exporter->stems, path_stem(exporter->arena, image->path)),
        export_disc(exporter->arena, image->contents, &catalogue, paths), export_disc_config,
        image->path);
}

// A range that goes onto a disc is linked to a file of its own first.
static SavedFile *list_saves(Exporter *exporter, const char *stem, bool to_disc)
{
    Build *build = exporter->build;
    const Program *program = exporter->run->job.program;
    Encoder *encoder = build->workspace.session->encoder;
    SavedFile *saves = NEW_ARRAY(exporter->arena, SavedFile, program->saves.count);
    Table written = {0};
    for (size_t i = program->saves.count; i--;) {
        const SavedRange *range = &program->saves.items[i];
        const char *path = to_disc ? text_format(exporter->arena, "obj/%s-%zu.bin", stem, i + 1)
                                   : workspace_clean(&build->workspace, range->name);
        if (!encoder_wait(encoder, encoder_submit_range(encoder, range), &saves[i].bytes,
                          &build->diagnostics))
            return NULL;
        if (!is_exportable(path))
            path = text_format(exporter->arena, "outside/%s",
                               names_portable(exporter->arena, &exporter->stems, path_name(path)));
        saves[i].path = names_claim(exporter->arena, &written, path) ? path : NULL;
        strings_add(exporter->arena, &exporter->folders, path_folder(exporter->arena, path));
    }
    return saves;
}

static bool add_assembly(Exporter *exporter)
{
    Arena *arena = exporter->arena;
    const Job *job = &exporter->run->job;
    const Program *program = job->program;
    const char *source = program->sources.files.items[0]->name;
    const char *stem = names_portable(arena, &exporter->stems, path_stem(arena, source));
    const File *first = job->outputs.count ? job->outputs.items[0] : NULL;
    const File *disc = first && first->is_disc ? first : NULL;
    const SavedFile *saves = list_saves(exporter, stem, disc);
    if (!saves)
        return false;
    if (program->saves.count) {
        Pieces pieces = pieces_cut(arena, program, saves);
        if (pieces.pieces.count > MOST_SEGMENTS)
            return report_error(&exporter->build->diagnostics, IN_FILE(source),
                                "its files have %zu separate parts, and ca65 allows %d segments",
                                pieces.pieces.count, MOST_SEGMENTS);
        add_link(exporter, stem, export_source(arena, &pieces, (BinaryFinder){add_input, exporter}),
                 pieces_config(arena, &pieces), text_format(arena, "obj/%s.none", stem));
    }
    if (disc)
        add_disc(exporter, stem, saves, disc);
    return true;
}

// One of lave's own tools. A cartridge is its inputs joined; anything else is kept ready made.
static void add_tool(Exporter *exporter)
{
    Arena *arena = exporter->arena;
    const Job *job = &exporter->run->job;
    Buffer joined = buffer_new(arena);
    buffer_text(&joined, "cat");
    vec_each (output, &job->outputs) {
        if (!text_equal(exporter->run->tool->name, "pack") ||
            !path_has_extension((*output)->path, ".nes")) {
            add_file(exporter, (*output)->path, (*output)->contents);
            vec_push(arena, &exporter->ready_made, (*output)->path);
            continue;
        }
        vec_each (input, &job->inputs) {
            const char *path = add_input(exporter, input->path);
            if (path)
                buffer_format(&joined, " %s", shell_quote(arena, path));
        }
        add_command(exporter, text_format(arena, "%s > %s", joined.data,
                                          shell_quote(arena, (*output)->path)));
    }
}

static void add_as_written(Exporter *exporter)
{
    const StepRun *run = exporter->run;
    const Step *step = run->step;
    const char *references = exporter->build->plan.references;
    const char *redirect =
        step->redirect ? workspace_clean(&exporter->build->workspace, step->redirect) : NULL;
    // What was written for the assembler to include is in the exported source already.
    if (redirect && table_get(&exporter->sources, slice_of(redirect)))
        return;
    if (redirect)
        strings_add(exporter->arena, &exporter->folders, path_folder(exporter->arena, redirect));
    vec_each (input, &run->job.inputs)
        if (input->found && !table_get(&exporter->sources, slice_of(input->found)) &&
            !(references && text_equal(path_folder(exporter->arena, input->found), references)))
            add_input(exporter, input->path);
    if (!step->words.count) {
        // The shell finds the settings in its environment.
        const char *settings = shell_join(exporter->arena, exporter->build->plan.settings);
        add_command(exporter,
                    *settings ? text_format(exporter->arena, "export %s; %s", settings, step->line)
                              : step->line);
        return;
    }
    const char *line = shell_join(exporter->arena, step->words);
    if (text_starts(line, "python "))
        line = text_format(exporter->arena, "python3%s", line + strlen("python"));
    if (redirect)
        line = text_format(exporter->arena, "%s %s %s", line, step->appends ? ">>" : ">",
                           shell_quote(exporter->arena, redirect));
    add_command(exporter, line);
}

static void add_makefile(Exporter *exporter)
{
    Buffer steps = exporter->recipe;
    exporter->recipe = buffer_new(exporter->arena);
    buffer_text(&exporter->recipe, "CA65 ?= ca65\nLD65 ?= ld65\n\n.PHONY: all\nall:\n");
    Strings words = {0};
    vec_each (folder, &exporter->folders)
        if (is_exportable(*folder) && !text_equal(*folder, "."))
            vec_push(exporter->arena, &words, shell_quote(exporter->arena, *folder));
    add_command(exporter, text_format(exporter->arena, "mkdir -p -- %s",
                                      strings_join(exporter->arena, words, " ")));
    buffer_add(&exporter->recipe, buffer_slice(&steps));
    add_file(exporter, "Makefile", buffer_slice(&exporter->recipe));
}

static bool add_step(Exporter *exporter)
{
    const StepRun *run = exporter->run;
    vec_each (output, &run->job.outputs) {
        if (!(*output)->is_saved_range && !is_exportable((*output)->path))
            return report_error(
                &exporter->build->diagnostics, run->step->at,
                "an export cannot make '%s', which is outside its folder or has an awkward name",
                (*output)->path);
        strings_add(exporter->arena, &exporter->folders,
                    path_folder(exporter->arena, (*output)->path));
    }
    if (run->kind == STEP_SHELL &&
        (strcasestr(run->step->line, "beebasm") || strstr(run->step->line, "lave ")))
        return report_error(&exporter->build->diagnostics, run->step->at,
                            "'%s' assembles through a shell, so lave cannot see what to export",
                            run->step->line);
    if (run->tool == &asm_tool)
        return add_assembly(exporter);
    if (run->tool && tool_find(run->tool->name))
        add_tool(exporter);
    else
        add_as_written(exporter);
    return true;
}

bool export_build(Build *build, Products *products)
{
    Arena *arena = build->arena;
    Exporter exporter = {build, arena, products, .recipe = buffer_new(arena)};
    vec_push(arena, &exporter.folders, "obj");
    vec_each (run, &build->runs) {
        const Program *program =
            run->tool == &asm_tool ? build_program(build, run, DETAIL_SYMBOLIC) : NULL;
        for (size_t i = 0; program && i < program->sources.files.count; i++)
            names_claim(arena, &exporter.sources,
                        workspace_clean(&build->workspace, program->sources.files.items[i]->name));
    }
    vec_each (run, &build->runs) {
        exporter.run = run;
        if (!run->skipped && !add_step(&exporter))
            return false;
    }
    add_makefile(&exporter);
    if (exporter.ready_made.count)
        report_warning(&build->diagnostics, NOWHERE,
                       "only lave can make these, so they are exported ready made and will not "
                       "follow edits: %s",
                       strings_join(arena, exporter.ready_made, ", "));
    return true;
}
