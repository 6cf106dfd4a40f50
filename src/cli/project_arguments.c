#include "cli/project_arguments.h"

#include "base/path.h"
#include "cli/console.h"
#include "plan/settings.h"

bool project_arguments_parse(Diagnostics *diagnostics, Strings arguments, const Option *options,
                             ProjectArguments *parsed)
{
    Arena *arena = diagnostics->arena;
    VEC(Option) all = {0};
    for (; options->name; options++)
        vec_push(arena, &all, *options);
    vec_push(arena, &all, (Option){"-o", .value = &parsed->output});
    vec_push(arena, &all, (Option){"--mod", .values = &parsed->mods});
    vec_push(arena, &all, (Option){"--target", .values = &parsed->choice.targets});
    vec_push(arena, &all, (Option){0});
    Strings operands = {0};
    if (!options_parse(diagnostics, arguments, all.items, &operands))
        return false;
    vec_each (operand, &operands) {
        if (is_setting(*operand))
            parsed->choice.settings =
                settings_with(arena, parsed->choice.settings, setting_name(arena, *operand),
                              setting_value(*operand));
        else if (parsed->path)
            return report_error(diagnostics, NOWHERE, "one project at a time: '%s' or '%s'?",
                                parsed->path, *operand);
        else
            parsed->path = *operand;
    }
    if (parsed->output && !*parsed->output)
        return report_error(diagnostics, NOWHERE, "'-o' needs the name of a folder");
    parsed->path = parsed->path ? parsed->path : ".";
    return true;
}

BuildRequest project_request(Arena *arena, const ProjectArguments *arguments,
                             const Project *project)
{
    bool names_file = os_file_info(project->name).kind != FILE_FOLDER;
    const char *folder = names_file ? path_folder(arena, project->name) : project->name;
    return (BuildRequest){
        .choice = arguments->choice,
        .output = arguments->output ? arguments->output : path_join(arena, folder, "lave-out"),
        .hides_output = !arguments->output,
    };
}

static bool find_one_project(const char *path, Project *project, Diagnostics *diagnostics)
{
    Projects projects = {0};
    if (!projects_find(path, &projects, diagnostics))
        return false;
    Strings names = {0};
    vec_each (found, &projects) {
        *project = *found;
        vec_push(diagnostics->arena, &names, found->name);
    }
    return names.count == 1 || report_error(diagnostics, NOWHERE, "name one project: %s",
                                            strings_join(diagnostics->arena, names, ", "));
}

Status with_one_build(Arena *arena, const ProjectArguments *arguments, Detail detail, BuildUser use,
                      void *context)
{
    Diagnostics diagnostics = {.arena = arena};
    Session *session = session_open(arena);
    Project project = {0};
    Tree tree;
    Status status = STATUS_ERROR;
    if (find_one_project(arguments->path, &project, &diagnostics) &&
        tree_open(&tree, session, project, arguments->mods, &diagnostics)) {
        BuildRequest request = project_request(arena, arguments, &project);
        request.detail = detail;
        request.modded = true;
        Build *build = build_new(&tree, request);
        status = build_run(build);
        if (status == STATUS_OK)
            status = use(build, context);
        console_report(&build->diagnostics, (DiagnosticStyle){0});
        build_free(build);
    }
    console_report(&diagnostics, (DiagnosticStyle){0});
    session_close(session);
    return status;
}
