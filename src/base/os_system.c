#include "base/os.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, THREAD_STACK = 8 << 20 };

const char *os_error_text(int error)
{
    switch (error) {
    case EFBIG:
        return "File too large (the limit is 256 MiB)";
    case ENODEV:
        return "Not a regular file";
    default:
        return strerror(error);
    }
}

static size_t mapped_size(size_t size)
{
    return size < HUGE_PAGE ? size : (size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1);
}

void *os_map(size_t size)
{
    size = mapped_size(size);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        os_write(STDERR_FILENO, SLICE("lave: error: out of memory\n"));
        _exit(1);
    }
    // Faulting in small pages would otherwise cost more than parsing what they hold.
    if (size >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void os_unmap(void *memory, size_t size)
{
    munmap(memory, mapped_size(size));
}

const char *os_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_changed(const char *entry, Strings changes)
{
    vec_each (change, &changes) {
        size_t size = strcspn(*change, "=");
        if (strncmp(entry, *change, size) == 0 && entry[size] == '=')
            return true;
    }
    return false;
}

const char *const *os_environment_with(Arena *arena, Strings changes)
{
    Strings entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!is_changed(*entry, changes))
            vec_push(arena, &entries, *entry);
    vec_each (change, &changes)
        if (strchr(*change, '='))
            vec_push(arena, &entries, *change);
    vec_push(arena, &entries, NULL);
    return entries.items;
}

const char *os_own_program(void)
{
    return "/proc/self/exe";
}

static sigset_t ending_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGXFSZ);
    return signals;
}

void os_hold_signals(bool hold)
{
    sigset_t signals = ending_signals();
    pthread_sigmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

unsigned os_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

int64_t os_time(void)
{
    return time(NULL);
}

int64_t os_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

void os_sleep(unsigned milliseconds)
{
    usleep(milliseconds * 1000);
}

bool os_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

void os_thread_start(Thread *thread, void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    // Signals go to the first thread alone, so that os_hold_signals there holds them for all.
    sigset_t signals = ending_signals();
    pthread_attr_setsigmask_np(&attributes, &signals);
    thread->running = pthread_create(&thread->handle, &attributes, function, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (!thread->running)
        function(argument);
}

void os_thread_join(Thread *thread)
{
    if (thread->running)
        pthread_join(thread->handle, NULL);
    thread->running = false;
}
