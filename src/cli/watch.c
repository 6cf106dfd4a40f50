#include "cli/watch.h"

#include "cli/console.h"

enum { POLL_MILLISECONDS = 50 };

// Polling a few dozen files costs nothing, and sees editors that save by renaming.
static Hash snapshot(Strings paths)
{
    Hash state = {0};
    vec_each (path, &paths)
        state = hash_file_identity(state, *path);
    return state;
}

// Whether a file was saved while it was being built.
static bool changed_since(Strings paths, int64_t time)
{
    vec_each (path, &paths) {
        int64_t changed = os_file_info(*path).changed;
        if (changed >= time && changed <= os_file_clock() + 1000000000)
            return true;
    }
    return false;
}

static void wait_for_change(Strings paths, Hash built)
{
    Hash state = built;
    while (hash_equal(state, built)) {
        os_sleep(POLL_MILLISECONDS);
        state = snapshot(paths);
    }
    // Let a save that takes several writes finish.
    for (Hash before = built; !hash_equal(state, before);) {
        before = state;
        os_sleep(POLL_MILLISECONDS);
        state = snapshot(paths);
    }
}

typedef struct {
    Process group;
    Process shell;
} Child;

static void restart(Arena *arena, Child *child, const char *line, Strings images)
{
    os_wait(&child->group);
    os_wait(&child->shell);
    const char *words[] = {"/bin/sh", "-c", line, "lave"};
    Command command = {STRINGS(words), .folder = NULL};
    vec_each (image, &images)
        vec_push(arena, &command.arguments, *image);
    int error = os_start_group(arena, &child->group);
    command.group = child->group.id;
    if (!error)
        error = os_start(arena, &command, &child->shell);
    if (error)
        console_print_error(slice_of(
            text_format(arena, "lave: error: cannot run the command: %s\n", os_error_text(error))));
}

Status watch(const BuildArguments *arguments, const char *command)
{
    for (Child child = {0};;) {
        Arena *arena = arena_new();
        int64_t started = os_file_clock();
        BuildResult result = build_all(arena, arguments, true);
        Hash built = snapshot(result.inputs);
        bool can_go_on = result.status != STATUS_USAGE && result.inputs.count;
        if (result.status == STATUS_OK && command)
            restart(arena, &child, command, result.images);
        if (can_go_on && changed_since(result.inputs, started)) {
            os_sleep(POLL_MILLISECONDS);
        } else if (can_go_on) {
            console_print_error(SLICE("Watching for changes; Ctrl-C stops.\n"));
            wait_for_change(result.inputs, built);
        }
        arena_free(arena);
        if (!can_go_on)
            return result.status;
    }
}
