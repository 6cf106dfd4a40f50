// Finds projects, and what describes each.
#include "plan/kinds.h"

#include "base/os.h"
#include "base/path.h"

#include <errno.h>

// In make's own order.
static const char *const makefile_names[] = {"GNUmakefile", "makefile", "Makefile"};

static bool has_file(Arena *arena, const char *folder, const char *name)
{
    return os_file_info(path_join(arena, folder, name)).kind == FILE_REGULAR;
}

static const char *find_makefile(Arena *arena, const char *folder)
{
    for (size_t i = 0; i < COUNT(makefile_names); i++)
        if (has_file(arena, folder, makefile_names[i]))
            return makefile_names[i];
    return NULL;
}

static Strings list_sources(Arena *arena, const char *folder)
{
    Strings names;
    Strings sources = {0};
    os_list_folder(arena, folder, &names);
    vec_each (name, &names)
        if (path_has_extension(*name, ".asm") || path_has_extension(*name, ".6502") ||
            path_has_extension(*name, ".basm"))
            vec_push(arena, &sources, *name);
    return sources;
}

static void add_project(Arena *arena, Projects *projects, const char *name, const char *folder)
{
    vec_push(arena, projects, (Project){.root = os_real_path(arena, folder), .name = name});
}

static void add_subfolders(Arena *arena, Projects *projects, const char *folder)
{
    Strings names;
    os_list_folder(arena, folder, &names);
    vec_each (name, &names) {
        const char *path = path_join(arena, folder, *name);
        if (has_file(arena, path, "lave.ini"))
            add_project(arena, projects, path, path);
    }
}

bool projects_find(const char *path, Projects *projects, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    FileKind kind = os_file_info(path).kind;
    if (kind == FILE_MISSING)
        return report_error(diagnostics, NOWHERE, "cannot find '%s': %s", path,
                            os_error_text(ENOENT));
    if (kind != FILE_FOLDER) {
        const char *name = path_name(path);
        const char *folder = path_folder(arena, path);
        const char *makefile = find_makefile(arena, folder);
        bool describes = text_equal(name, "lave.ini") || (makefile && text_equal(name, makefile));
        add_project(arena, projects, describes ? folder : path, folder);
        vec_last(projects)->source = describes ? NULL : name;
        return true;
    }
    if (has_file(arena, path, "lave.ini") || find_makefile(arena, path) ||
        list_sources(arena, path).count)
        add_project(arena, projects, path, path);
    if (!projects->count)
        add_subfolders(arena, projects, path);
    if (!projects->count)
        add_subfolders(arena, projects, path_join(arena, path, "sources"));
    return projects->count || report_error(diagnostics, NOWHERE,
                                           "'%s' has no lave.ini, Makefile or source file", path);
}

static bool choose_source(Project *project, Diagnostics *diagnostics)
{
    Strings sources = list_sources(diagnostics->arena, project->root);
    if (sources.count == 1) {
        project->source = sources.items[0];
        return true;
    }
    if (!sources.count)
        return report_error(diagnostics, IN_FILE("lave.ini"), "there are no [steps] to run");
    return report_error(diagnostics, NOWHERE,
                        "'%s' has several sources (%s); name one, or list the steps in a lave.ini",
                        project->name, strings_join(diagnostics->arena, sources, ", "));
}

static bool read_description(FileReader files, const char *name, Slice *text,
                             Diagnostics *diagnostics)
{
    const char *problem = files.read(files.context, name, text);
    return !problem || report_error(diagnostics, NOWHERE, "cannot read '%s': %s", name, problem);
}

bool project_load(Project *project, FileReader files, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    if (project->source)
        return true;
    Slice text;
    if (has_file(arena, project->root, "lave.ini") &&
        !(read_description(files, "lave.ini", &text, diagnostics) &&
          ini_load(project, text, diagnostics)))
        return false;
    if (ini_has_steps(project))
        return true;
    project->makefile = find_makefile(arena, project->root);
    if (!project->makefile)
        return choose_source(project, diagnostics);
    if (!read_description(files, project->makefile, &text, diagnostics))
        return false;
    // make would take a carriage return as part of a value or a file's name.
    project->makefile_text = text_normalise(arena, text);
    project->makefile_differs =
        !os_file_holds(path_join(arena, project->root, project->makefile), project->makefile_text);
    return true;
}
