#include "cc65/toolchain.h"

#include "base/embedded.h"
#include "base/os.h"
#include "cc65/render.h"

static Hash add_program(Hash key, const char *path)
{
    Hash contents = {0};
    if (path)
        hash_file(path, &contents);
    return hash_join(key, contents);
}

Toolchain toolchain_find(Arena *arena)
{
    // No search paths from outside. And both tools make a heap object for every few bytes, so they
    // run an eighth faster if glibc's heap grows in huge pages and is never consolidated.
    const char *changes[] = {
        "CA65_INC",
        "LD65_CFG",
        "LD65_OBJ",
        "LD65_LIB",
        "CC65_HOME",
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.mxfast=0"};
    Toolchain toolchain = {
        .ca65 = os_find_program(arena, "ca65"),
        .ld65 = os_find_program(arena, "ld65"),
        .environment = os_environment_with(arena, STRINGS(changes)),
    };
    Hash key = hash_file_identity((Hash){0}, os_own_program());
    toolchain.identity = add_program(add_program(key, toolchain.ca65), toolchain.ld65);
    return toolchain;
}

enum { DATA, SOURCE, OBJECT, OUTPUT, MESSAGES, FILE_COUNT };

static Failure start(Arena *arena, const Toolchain *toolchain, Command command,
                     const Scratch *files, Process *process)
{
    command.environment = toolchain->environment;
    command.output = command.errors = &files[MESSAGES];
    int error = os_start(arena, &command, process);
    if (!error)
        return (Failure){0};
    return (Failure){
        text_format(arena, "cannot run %s: %s", command.arguments.items[0], os_error_text(error)),
        {0}};
}

// Users' mistakes are caught by the front end, so even a warning means that something is broken.
static Failure finish(Arena *arena, const char *name, const Scratch *files, Process *process)
{
    int status = os_wait(process);
    Slice messages = os_scratch_read(arena, &files[MESSAGES]);
    if (!status && !messages.size)
        return (Failure){0};
    return (Failure){text_format(arena,
                                 "%s failed with status %d on code that lave generated; "
                                 "either cc65 is broken or this is a bug in lave",
                                 name, status),
                     messages};
}

static int open_files(Arena *arena, const CellRun *runs, size_t count, Scratch *files)
{
    int error = 0;
    for (size_t i = 0; i < FILE_COUNT && !error; i++)
        error = os_scratch_open(&files[i], SLICE(""));
    Module module = module_new(arena, files[DATA].path);
    for (size_t i = 0; i < count; i++)
        module_add(&module, runs[i].cells, runs[i].count, runs[i].origin);
    if (!error)
        error = os_write(files[DATA].descriptor, buffer_slice(&module.data));
    return error ? error : os_write(files[SOURCE].descriptor, buffer_slice(&module.source));
}

// ld65 reads its configuration before its objects. So it can start while ca65 runs, and wait for
// that.
static Failure assemble_and_link(Arena *arena, const Toolchain *toolchain, const Scratch *files)
{
    const char *assemble[] = {toolchain->ca65, "-o", files[OBJECT].path, files[SOURCE].path};
    const char *link[] = {toolchain->ld65, "-o",    files[OUTPUT].path, "-C",
                          "/dev/stdin",    "--obj", files[OBJECT].path};
    Process ca65 = {0};
    Process ld65 = {0};
    Failure failure =
        start(arena, toolchain, (Command){STRINGS(assemble), .folder = NULL}, files, &ca65);
    if (!failure.message)
        failure = start(arena, toolchain, (Command){STRINGS(link), .channel = CHANNEL_INPUT}, files,
                        &ld65);
    if (!failure.message)
        failure = finish(arena, "ca65", files, &ca65);
    if (!failure.message) {
        os_send(&ld65, embedded_link_cfg);
        failure = finish(arena, "ld65", files, &ld65);
    }
    os_kill(&ca65);
    os_kill(&ld65);
    return failure;
}

Failure toolchain_build(Arena *arena, const Toolchain *toolchain, const CellRun *runs, size_t count,
                        Slice *bytes)
{
    Failure failure = {0};
    if (!toolchain->ca65 || !toolchain->ld65) {
        failure.message = text_format(
            arena,
            "%s is not on PATH; install cc65 (on Debian or Ubuntu: sudo apt-get install cc65)",
            toolchain->ca65 ? "ld65" : "ca65");
        return failure;
    }
    Scratch files[FILE_COUNT] = {0};
    int error = open_files(arena, runs, count, files);
    if (error)
        failure.message = text_format(arena, "cannot make ca65's input: %s", os_error_text(error));
    else
        failure = assemble_and_link(arena, toolchain, files);

    size_t expected = 0;
    for (size_t i = 0; i < count; i++)
        expected += runs[i].count;
    if (!failure.message) {
        *bytes = os_scratch_read(arena, &files[OUTPUT]);
        if (bytes->size != expected)
            failure.message = text_format(arena, "ld65 wrote %zu bytes, and lave expected %zu",
                                          bytes->size, expected);
    }
    for (size_t i = 0; i < FILE_COUNT; i++)
        os_scratch_close(&files[i]);
    return failure;
}
