#include "base/os.h"

#include "base/buffer.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNEL_DESCRIPTOR = 3, NEW_GROUP = -1 };

static const char *executable(Arena *arena, const char *path)
{
    if (access(path, X_OK) != 0 || os_file_info(path).kind != FILE_REGULAR)
        return NULL;
    const char *here = path[0] == '/' ? "/" : os_real_path(arena, ".");
    return here ? path_join(arena, here, path) : NULL;
}

const char *os_find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return executable(arena, name);
    const char *search = os_variable("PATH");
    Slice rest = slice_of(search ? search : "");
    for (Slice folder; slice_split(&rest, ':', &folder);) {
        const char *place = folder.size ? slice_string(arena, folder) : ".";
        const char *found = executable(arena, path_join(arena, place, name));
        if (found)
            return found;
    }
    return NULL;
}

static int spawn(Arena *arena, const Command *command, int channel, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (command->channel == CHANNEL_INPUT)
        posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (command->output)
        posix_spawn_file_actions_adddup2(&actions, command->output->descriptor, STDOUT_FILENO);
    if (command->errors)
        posix_spawn_file_actions_adddup2(&actions, command->errors->descriptor, STDERR_FILENO);
    if (command->channel == CHANNEL_TALK)
        posix_spawn_file_actions_adddup2(&actions, channel, CHANNEL_DESCRIPTOR);
    if (command->folder)
        posix_spawn_file_actions_addchdir_np(&actions, command->folder);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setpgroup(&attributes, MAX(command->group, 0));
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (command->group ? POSIX_SPAWN_SETPGROUP : 0));

    Strings arguments = strings_from(command->arguments, 0);
    vec_push(arena, &arguments, NULL);
    char *const *environment = command->environment ? (char *const *)command->environment : environ;
    int error = posix_spawnp(id, arguments.items[0], &actions, &attributes,
                             (char *const *)arguments.items, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int os_start(Arena *arena, const Command *command, Process *process)
{
    *process = (Process){.channel = -1};
    enum { THEIRS, OURS };
    int ends[2] = {-1, -1};
    if ((command->channel == CHANNEL_INPUT && pipe2(ends, O_CLOEXEC) != 0) ||
        (command->channel == CHANNEL_TALK &&
         socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0))
        return errno;
    pid_t id = 0;
    int error = spawn(arena, command, ends[THEIRS], &id);
    if (command->channel)
        close(ends[THEIRS]);
    if (!error)
        *process = (Process){id, ends[OURS]};
    else if (command->channel)
        close(ends[OURS]);
    return error;
}

int os_wait(Process *process)
{
    if (!process->id)
        return -1;
    if (process->channel >= 0)
        close(process->channel);
    int status = 0;
    pid_t ended = waitpid(process->id, &status, 0);
    *process = (Process){.channel = -1};
    if (ended < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void os_kill(Process *process)
{
    if (process->id)
        kill(process->id, SIGKILL);
    os_wait(process);
}

int os_send(const Process *process, Slice bytes)
{
    // A child that has died must not take lave with it.
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    int error = os_write(process->channel, bytes);
    if (error == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

const char *os_receive(Arena *arena, const Process *process)
{
    // The child waits for an answer to each message, so nothing can follow the zero byte.
    Buffer message = buffer_new(arena);
    while (!message.size || message.data[message.size - 1]) {
        char piece[512];
        ssize_t count = read(process->channel, piece, sizeof piece);
        if (count <= 0)
            return NULL;
        buffer_add(&message, (Slice){piece, (size_t)count});
    }
    return message.data;
}

bool os_is_quiet(const Process *process)
{
    return poll(&(struct pollfd){.fd = process->channel, .events = POLLIN}, 1, 1) == 0;
}

int os_run(Arena *arena, Command command, Outcome *outcome)
{
    Scratch output = {0};
    Scratch errors = {0};
    Process process;
    command.output = &output;
    command.errors = &errors;
    int error = os_scratch_open(&output, SLICE(""));
    if (!error)
        error = os_scratch_open(&errors, SLICE(""));
    if (!error)
        error = os_start(arena, &command, &process);
    if (!error) {
        outcome->status = os_wait(&process);
        outcome->output = os_scratch_read(arena, &output);
        outcome->errors = os_scratch_read(arena, &errors);
    }
    os_scratch_close(&output);
    os_scratch_close(&errors);
    return error;
}

// Starts a shell, in a process group of its own, that runs `script` when its channel closes.
static int start_watcher(Arena *arena, const char *script, const char *argument, Process *process)
{
    const char *words[] = {"/bin/sh", "-c", text_format(arena, "read -r _ <&3; %s", script), "sh",
                           argument};
    Command command = {.arguments = STRINGS(words), .channel = CHANNEL_TALK, .group = NEW_GROUP};
    return os_start(arena, &command, process);
}

int os_start_group(Arena *arena, Process *leader)
{
    return start_watcher(arena, "kill -KILL 0", "", leader);
}

int os_work_folder_open(Arena *arena, WorkFolder *folder)
{
    *folder = (WorkFolder){0};
    const char *parent = os_variable("TMPDIR");
    char *path = text_format(arena, "%s/lave-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(path))
        return errno;
    int error = os_start_group(arena, &folder->leader);
    // A command may still be writing as it is killed, and may have left folders read-only.
    if (!error)
        error = start_watcher(arena,
                              "PATH=/usr/bin:/bin; rm -rf \"$1\" 2>/dev/null ||"
                              " { chmod -R u+rwx \"$1\"; rm -rf \"$1\"; }",
                              path, &folder->keeper);
    if (error) {
        os_wait(&folder->leader);
        rmdir(path);
        return error;
    }
    folder->path = os_real_path(arena, path);
    folder->group = folder->leader.id;
    return 0;
}

void os_work_folder_close(WorkFolder *folder)
{
    os_wait(&folder->leader);
    os_wait(&folder->keeper);
    folder->path = NULL;
}
