// Every call to the operating system. A function that returns int gives 0 or an errno value.
#pragma once

#include "base/text.h"

#include <pthread.h>
#include <sys/types.h>

enum { OS_LARGEST_FILE = 256 << 20 };

const char *os_error_text(int error);

// Memory and environment: os_system.c

// Zeroed pages. Ends the process when there are none.
void *os_map(size_t size);
void os_unmap(void *memory, size_t size);
// Null if the variable is unset or empty.
const char *os_variable(const char *name);
// The environment as a null-terminated array. Each change is NAME=VALUE, or NAME to remove it.
const char *const *os_environment_with(Arena *arena, Strings changes);
// A path that names the running executable.
const char *os_own_program(void);
// While held, the signals that ask a process to end wait.
void os_hold_signals(bool hold);
unsigned os_processor_count(void);
int64_t os_time(void);
// Nanoseconds since 1970, by the coarse clock that stamps files.
int64_t os_file_clock(void);
void os_sleep(unsigned milliseconds);
bool os_is_terminal(int descriptor);

typedef struct {
    pthread_t handle;
    bool running;
} Thread;

// Runs the function on a new thread, or at once if the system has none to give.
void os_thread_start(Thread *thread, void *(*function)(void *), void *argument);
void os_thread_join(Thread *thread);

// Files: os_file.c

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;

typedef struct {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    int64_t modified; // nanoseconds
    int64_t changed;
    int64_t accessed;
    uint32_t mode;
    FileKind kind;
} FileInfo;

// Follows symbolic links.
FileInfo os_file_info(const char *path);
bool os_same_file(FileInfo a, FileInfo b);
// Null if the path does not exist.
const char *os_real_path(Arena *arena, const char *path);
// Regular files only. A zero byte follows the contents.
int os_read_file(Arena *arena, const char *path, Slice *contents);
// Hands over the contents a piece at a time.
int os_scan_file(const char *path, void (*visit)(void *context, Slice piece), void *context);
bool os_file_holds(const char *path, Slice contents);
int os_write(int descriptor, Slice bytes);
// Writes in place, so it is only for files that nothing else can see yet.
int os_write_file(const char *path, Slice contents, uint32_t mode);

int os_copy_file(const char *from, const char *to, uint32_t mode);

// A file replaced in two moves, so that readers see the old contents or the new, and so that a set
// of files can be staged before any is committed.
typedef struct {
    const char *path;
    const char *temporary; // null for a device or pipe, which is written on commit
    Slice contents;
} StagedFile;

int os_stage_file(Arena *arena, const char *path, Slice contents, StagedFile *staged);
int os_commit_file(const StagedFile *staged);
void os_discard_file(const StagedFile *staged);
int os_replace_file(Arena *arena, const char *path, Slice contents);
// Whether a name is of the kind that os_stage_file makes, from a process that has since died.
bool os_is_abandoned_file(const char *name);

int os_make_folders(Arena *arena, const char *path);
// Sorted, without "." and "..".
int os_list_folder(Arena *arena, const char *path, Strings *names);
int os_make_link(const char *target, const char *path);
int os_remove_file(const char *path);
// Sets the modification time to now, or to nanoseconds since 1970.
void os_touch_file(const char *path);
void os_set_file_time(const char *path, int64_t modified);
// Waits for exclusive use of a folder. os_close releases it, as does the end of the process.
int os_lock_folder(const char *path, int *descriptor);
void os_close(int descriptor);

// A file in memory that child processes can open by path. It cannot be left behind.
typedef struct {
    int descriptor;
    char path[48];
} Scratch;

int os_scratch_open(Scratch *scratch, Slice contents);
Slice os_scratch_read(Arena *arena, const Scratch *scratch);
// Does nothing to a zeroed one.
void os_scratch_close(Scratch *scratch);

// Processes: os_process.c

// What Process.channel is connected to.
typedef enum {
    CHANNEL_NONE,
    CHANNEL_INPUT, // a pipe to the child's standard input, which os_wait closes
    CHANNEL_TALK,  // a socket that is the child's descriptor 3
} Channel;

typedef struct {
    Strings arguments;              // the first is the program, looked for on PATH
    const char *folder;             // null: the current one
    const char *const *environment; // null: ours
    const Scratch *output;          // null: ours
    const Scratch *errors;          // null: ours
    Channel channel;
    pid_t group; // a process group to join; 0: ours
} Command;

typedef struct {
    pid_t id;
    int channel;
} Process;

// An absolute path, or null.
const char *os_find_program(Arena *arena, const char *name);
int os_start(Arena *arena, const Command *command, Process *process);
// Gives the exit status, or 128 plus the number of the signal that ended the process.
int os_wait(Process *process);
void os_kill(Process *process);
int os_send(const Process *process, Slice bytes);
// Reads up to a zero byte. Null once the child has closed the channel.
const char *os_receive(Arena *arena, const Process *process);
// Whether the child goes a millisecond without sending anything.
bool os_is_quiet(const Process *process);

typedef struct {
    int status;
    Slice output;
    Slice errors;
} Outcome;

// Runs a command to its end and collects what it printed.
int os_run(Arena *arena, Command command, Outcome *outcome);

// Starts a process group whose members are killed on os_wait or when lave dies, even by SIGKILL.
int os_start_group(Arena *arena, Process *leader);

// A temporary folder with a keeper process, which removes it and stops the commands in `group` when
// it is closed or when lave dies, even by SIGKILL.
typedef struct {
    const char *path;
    pid_t group;
    Process keeper;
    Process leader;
} WorkFolder;

int os_work_folder_open(Arena *arena, WorkFolder *folder);
void os_work_folder_close(WorkFolder *folder);
