// What outside commands find around them.
#include "build/internal.h"

#include "base/path.h"

const char *environment_find_program(const Build *build, const char *name)
{
    const char *found = os_find_program(build->arena, name);
    return found || !text_equal(name, "python") ? found : os_find_program(build->arena, "python3");
}

// Commands find lave as "lave" and as "beebasm", and python3 as "python" if there is no other.
int environment_prepare(const Build *build, const char *folder, const char *const **environment)
{
    Arena *arena = build->arena;
    const char *lave = os_real_path(arena, os_own_program());
    const char *python = environment_find_program(build, "python");
    int error = os_make_folders(arena, folder);
    if (!error && lave)
        error = os_make_link(lave, path_join(arena, folder, "lave"));
    if (!error && lave)
        error = os_make_link(lave, path_join(arena, folder, "beebasm"));
    if (!error && python && !text_equal(path_name(python), "python"))
        error = os_make_link(python, path_join(arena, folder, "python"));

    // These would lead a command back to the project itself, or to a make that is running lave.
    const char *unwanted[] = {"PWD",       "OLDPWD",   "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                              "MAKEFLAGS", "MAKELEVEL"};
    const char *search = os_variable("PATH");
    Strings changes = STRINGS(unwanted);
    vec_push(arena, &changes, text_format(arena, "PATH=%s:%s", folder, search ? search : ""));
    vec_each (setting, &build->plan.settings)
        vec_push(arena, &changes, *setting);
    *environment = os_environment_with(arena, changes);
    return error;
}
