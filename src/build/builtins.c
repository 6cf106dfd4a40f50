// The plain uses of echo, cat, cp, rm and mkdir, which need no process and no work folder.
#include "build/internal.h"

#include "base/path.h"

#include <string.h>

static Strings operands_of(Strings arguments)
{
    size_t first = 0;
    while (first < arguments.count && arguments.items[first][0] == '-')
        first++;
    return strings_from(arguments, first);
}

static bool is_folder(const Workspace *workspace, const char *path)
{
    const File *made = workspace_find(workspace, workspace_clean(workspace, path), SIZE_MAX);
    return made ? made->is_folder
                : os_file_info(workspace_tree_path(workspace, path)).kind == FILE_FOLDER;
}

static Status run_nothing(Job *job, Strings arguments)
{
    (void)job, (void)arguments;
    return STATUS_OK;
}

static Status run_echo(Job *job, Strings arguments)
{
    buffer_format(&job->output, "%s\n", strings_join(job->arena, arguments, " "));
    return STATUS_OK;
}

static Status run_cat(Job *job, Strings arguments)
{
    vec_each (path, &arguments) {
        Slice contents;
        if (!job_read(job, *path, &contents))
            return STATUS_ERROR;
        buffer_add(&job->output, contents);
    }
    return STATUS_OK;
}

static Status run_cp(Job *job, Strings arguments)
{
    const char *from = arguments.items[arguments.count - 2];
    const char *to = arguments.items[arguments.count - 1];
    Slice contents;
    if (!job_read(job, from, &contents))
        return STATUS_ERROR;
    job_write(job, is_folder(job->workspace, to) ? path_join(job->arena, to, path_name(from)) : to,
              contents);
    return STATUS_OK;
}

// A dry run hides the '-' by which a Makefile allows a command to fail, so rm and mkdir never do.
static Status run_rm(Job *job, Strings arguments)
{
    Strings paths = operands_of(arguments);
    vec_each (path, &paths)
        job_remove(job, *path);
    return STATUS_OK;
}

static Status run_mkdir(Job *job, Strings arguments)
{
    Strings paths = operands_of(arguments);
    vec_each (path, &paths)
        job_write(job, *path, SLICE(""))->is_folder = true;
    return STATUS_OK;
}

typedef struct {
    Tool tool;
    const char *flags; // the letters of the options that change nothing here
    size_t fewest;
    size_t most;
} Builtin;

static const Builtin builtins[] = {
    {{":", .run = run_nothing}, "", 0, SIZE_MAX},
    {{"true", .run = run_nothing}, "", 0, SIZE_MAX},
    {{"echo", .run = run_echo}, "", 0, SIZE_MAX},
    {{"cat", .run = run_cat}, "", 1, SIZE_MAX},
    {{"cp", .run = run_cp}, "f", 2, 2},
    {{"rm", .run = run_rm}, "f", 0, SIZE_MAX},
    {{"mkdir", .run = run_mkdir}, "p", 1, SIZE_MAX},
};

static bool is_plain_use(const Builtin *builtin, Strings arguments)
{
    Strings operands = operands_of(arguments);
    for (size_t i = 0; i < arguments.count; i++) {
        const char *word = arguments.items[i];
        bool is_option = i < arguments.count - operands.count;
        if (is_option && (!word[1] || word[1 + strspn(word + 1, builtin->flags)]))
            return false;
        // Versions of echo disagree about backslashes.
        if (builtin->tool.run == run_echo ? strchr(word, '\\') != NULL
                                          : !is_option && word[0] == '-')
            return false;
    }
    return operands.count >= builtin->fewest && operands.count <= builtin->most;
}

// A file made in memory has no mode, so a copy of a program is left to the real cp.
static bool copies_program(const Workspace *workspace, Strings words)
{
    return text_equal(words.items[0], "cp") && words.count > 2 &&
           os_file_info(workspace_tree_path(workspace, words.items[words.count - 2])).mode & 0100 &&
           !path_has_extension(words.items[words.count - 2], ".bin");
}

const Tool *builtin_find(const Workspace *workspace, Strings words)
{
    if (copies_program(workspace, words))
        return NULL;
    for (const Builtin *builtin = builtins; builtin < builtins + COUNT(builtins); builtin++)
        if (text_equal(builtin->tool.name, words.items[0]))
            return is_plain_use(builtin, strings_from(words, 1)) ? &builtin->tool : NULL;
    return NULL;
}
