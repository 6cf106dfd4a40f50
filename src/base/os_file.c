#include "base/os.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".lave-tmp-"

enum { NANOSECONDS = 1000000000, SCAN_PIECE = 64 << 10 };

static int error_if(bool failed)
{
    return failed ? errno : 0;
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec);
}

FileInfo os_file_info(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileInfo){.kind = FILE_MISSING};
    FileKind other = S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_SPECIAL;
    return (FileInfo){
        .device = status.st_dev,
        .inode = status.st_ino,
        .size = (uint64_t)status.st_size,
        .modified = nanoseconds(status.st_mtim),
        .changed = nanoseconds(status.st_ctim),
        .accessed = nanoseconds(status.st_atim),
        .mode = status.st_mode & 0777,
        .kind = S_ISREG(status.st_mode) ? FILE_REGULAR : other,
    };
}

bool os_same_file(FileInfo a, FileInfo b)
{
    return a.kind != FILE_MISSING && a.kind == b.kind && a.device == b.device && a.inode == b.inode;
}

const char *os_real_path(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? slice_string(arena, slice_of(resolved)) : NULL;
}

static int open_regular(const char *path, int *descriptor, size_t *size)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0)
        return errno;
    struct stat status;
    int error = error_if(fstat(*descriptor, &status) != 0);
    if (!error && !S_ISREG(status.st_mode))
        error = S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
    if (!error && status.st_size > OS_LARGEST_FILE)
        error = EFBIG;
    if (error)
        close(*descriptor);
    else
        *size = (size_t)status.st_size;
    return error;
}

// Reads until `*size` bytes have come or the file ends, and leaves the count in `*size`.
static int read_at(int descriptor, char *data, size_t *size, size_t offset)
{
    for (size_t done = 0; done < *size;) {
        ssize_t count = pread(descriptor, data + done, *size - done, (off_t)(offset + done));
        if (count < 0)
            return errno;
        if (count == 0)
            *size = done;
        done += (size_t)count;
    }
    return 0;
}

int os_read_file(Arena *arena, const char *path, Slice *contents)
{
    int descriptor = -1;
    size_t size = 0;
    int error = open_regular(path, &descriptor, &size);
    if (error)
        return error;
    char *data = arena_alloc(arena, size + 1);
    error = read_at(descriptor, data, &size, 0);
    close(descriptor);
    *contents = (Slice){data, size};
    return error;
}

int os_scan_file(const char *path, void (*visit)(void *context, Slice piece), void *context)
{
    int descriptor = -1;
    size_t size = 0;
    int error = open_regular(path, &descriptor, &size);
    if (error)
        return error;
    char piece[SCAN_PIECE];
    for (size_t offset = 0; !error && offset < size; offset += sizeof piece) {
        size_t count = MIN(sizeof piece, size - offset);
        error = read_at(descriptor, piece, &count, offset);
        if (!error)
            visit(context, (Slice){piece, count});
    }
    close(descriptor);
    return error;
}

typedef struct {
    Slice expected;
    bool differs;
} Comparison;

static void compare_piece(void *context, Slice piece)
{
    Comparison *comparison = context;
    comparison->differs |= !slice_starts(comparison->expected, piece);
    comparison->expected = slice_part(comparison->expected, piece.size, SIZE_MAX);
}

bool os_file_holds(const char *path, Slice contents)
{
    Comparison comparison = {contents, false};
    return os_scan_file(path, compare_piece, &comparison) == 0 && !comparison.differs &&
           !comparison.expected.size;
}

int os_write(int descriptor, Slice bytes)
{
    while (bytes.size) {
        ssize_t count = write(descriptor, bytes.data, bytes.size);
        if (count < 0)
            return errno;
        bytes = slice_part(bytes, (size_t)count, SIZE_MAX);
    }
    return 0;
}

static int write_and_close(int descriptor, Slice contents)
{
    if (descriptor < 0)
        return errno;
    int error = os_write(descriptor, contents);
    int close_error = error_if(close(descriptor) != 0);
    return error ? error : close_error;
}

int os_write_file(const char *path, Slice contents, uint32_t mode)
{
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode), contents);
}

int os_copy_file(const char *from, const char *to, uint32_t mode)
{
    int source = -1;
    size_t size = 0;
    int error = open_regular(from, &source, &size);
    if (error)
        return error;
    int target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    for (ssize_t count = 1; target >= 0 && count > 0;)
        error = error_if((count = sendfile(target, source, NULL, OS_LARGEST_FILE)) < 0);
    int close_error = write_and_close(target, SLICE(""));
    close(source);
    return error ? error : close_error;
}

int os_stage_file(Arena *arena, const char *path, Slice contents, StagedFile *staged)
{
    *staged = (StagedFile){path, NULL, contents};
    FileInfo old = os_file_info(path);
    if (old.kind == FILE_FOLDER)
        return EISDIR;
    if (old.kind == FILE_SPECIAL)
        return 0;
    const char *target = old.kind == FILE_REGULAR ? os_real_path(arena, path) : NULL;
    staged->path = target ? target : path;
    // The address of `name` tells apart the files that one process has staged.
    char *name = arena_alloc(arena, 64);
    (void)snprintf(name, 64, TEMPORARY_PREFIX "%d-%p", (int)getpid(), (void *)name);
    staged->temporary = path_join(arena, path_folder(arena, staged->path), name);
    int error = os_write_file(staged->temporary, contents, target ? old.mode : 0666);
    if (error)
        os_discard_file(staged);
    return error;
}

int os_commit_file(const StagedFile *staged)
{
    if (!staged->temporary)
        return write_and_close(open(staged->path, O_WRONLY | O_CLOEXEC), staged->contents);
    int error = error_if(rename(staged->temporary, staged->path) != 0);
    if (error)
        os_discard_file(staged);
    return error;
}

void os_discard_file(const StagedFile *staged)
{
    if (staged->temporary)
        unlink(staged->temporary);
}

int os_replace_file(Arena *arena, const char *path, Slice contents)
{
    StagedFile staged;
    int error = os_stage_file(arena, path, contents, &staged);
    return error ? error : os_commit_file(&staged);
}

bool os_is_abandoned_file(const char *name)
{
    if (!text_starts(name, TEMPORARY_PREFIX))
        return false;
    long owner = strtol(name + strlen(TEMPORARY_PREFIX), NULL, 10);
    return owner > 0 && kill((pid_t)owner, 0) != 0 && errno == ESRCH;
}

int os_make_folders(Arena *arena, const char *path)
{
    int error = error_if(mkdir(path, 0777) != 0);
    const char *parent = path_folder(arena, path);
    if (error == ENOENT && !text_equal(parent, path)) {
        error = os_make_folders(arena, parent);
        if (!error)
            error = error_if(mkdir(path, 0777) != 0);
    }
    return error == EEXIST ? 0 : error;
}

int os_list_folder(Arena *arena, const char *path, Strings *names)
{
    *names = (Strings){0};
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            vec_push(arena, names, slice_string(arena, slice_of(entry->d_name)));
    closedir(folder);
    strings_sort(*names);
    return 0;
}

int os_make_link(const char *target, const char *path)
{
    return error_if(symlink(target, path) != 0);
}

int os_remove_file(const char *path)
{
    return error_if(unlink(path) != 0);
}

void os_touch_file(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void os_set_file_time(const char *path, int64_t modified)
{
    struct timespec time = {modified / NANOSECONDS, modified % NANOSECONDS};
    utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0);
}

int os_lock_folder(const char *path, int *descriptor)
{
    *descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0)
        return errno;
    // Some network file systems have no locks. Each file is still replaced whole.
    flock(*descriptor, LOCK_EX);
    return 0;
}

void os_close(int descriptor)
{
    close(descriptor);
}

int os_scratch_open(Scratch *scratch, Slice contents)
{
    *scratch = (Scratch){.descriptor = memfd_create("lave", MFD_CLOEXEC)};
    if (scratch->descriptor < 0)
        return errno;
    (void)snprintf(scratch->path, sizeof scratch->path, "/proc/%d/fd/%d", (int)getpid(),
                   scratch->descriptor);
    return os_write(scratch->descriptor, contents);
}

Slice os_scratch_read(Arena *arena, const Scratch *scratch)
{
    off_t end = lseek(scratch->descriptor, 0, SEEK_END);
    size_t size = end < 0 ? 0 : (size_t)end;
    char *data = arena_alloc(arena, size + 1);
    return read_at(scratch->descriptor, data, &size, 0) == 0 ? (Slice){data, size} : SLICE("");
}

void os_scratch_close(Scratch *scratch)
{
    if (scratch->path[0])
        close(scratch->descriptor);
    scratch->path[0] = '\0';
}
