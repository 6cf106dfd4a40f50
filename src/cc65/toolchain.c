#include "cc65/toolchain.h"

#include "base/embedded.h"
#include "base/os.h"
#include "base/path.h"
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
    const char *search_paths[] = {"CA65_INC", "LD65_CFG", "LD65_OBJ", "LD65_LIB", "CC65_HOME"};
    Toolchain toolchain = {
        .ca65 = os_find_program(arena, "ca65"),
        .ld65 = os_find_program(arena, "ld65"),
        .environment = os_environment_with(arena, STRINGS(search_paths)),
    };
    Hash key = hash_file_identity((Hash){0}, os_own_program());
    toolchain.identity = add_program(add_program(key, toolchain.ca65), toolchain.ld65);
    return toolchain;
}

// Users' mistakes are caught by the front end, so even a warning means that something is broken.
static Failure run(Arena *arena, const Toolchain *toolchain, Strings arguments)
{
    const char *name = path_name(arguments.items[0]);
    Outcome outcome;
    int error =
        os_run(arena, (Command){arguments, .environment = toolchain->environment}, &outcome);
    if (error)
        return (Failure){text_format(arena, "cannot run %s: %s", name, os_error_text(error)), {0}};
    if (!outcome.status && !outcome.errors.size)
        return (Failure){0};
    return (Failure){text_format(arena,
                                 "%s failed with status %d on code that lave generated; "
                                 "either cc65 is broken or this is a bug in lave",
                                 name, outcome.status),
                     outcome.errors};
}

enum { DATA, SOURCE, OBJECT, CONFIG, OUTPUT, FILE_COUNT };

static int open_files(Arena *arena, const CellRun *runs, size_t count, Scratch *files)
{
    int error = os_scratch_open(&files[DATA], SLICE(""));
    Module module = module_new(arena, files[DATA].path);
    for (size_t i = 0; i < count; i++)
        module_add(&module, runs[i].cells, runs[i].count, runs[i].origin);
    if (!error)
        error = os_write(files[DATA].descriptor, buffer_slice(&module.data));
    Slice contents[FILE_COUNT] = {
        [SOURCE] = buffer_slice(&module.source), [CONFIG] = embedded_link_cfg};
    for (size_t i = SOURCE; i < FILE_COUNT && !error; i++)
        error = os_scratch_open(&files[i], contents[i]);
    return error;
}

static Failure assemble_and_link(Arena *arena, const Toolchain *toolchain, const Scratch *files)
{
    const char *assemble[] = {toolchain->ca65, "-o", files[OBJECT].path, files[SOURCE].path};
    const char *link[] = {toolchain->ld65,    "-o",    files[OUTPUT].path, "-C",
                          files[CONFIG].path, "--obj", files[OBJECT].path};
    Failure failure = run(arena, toolchain, STRINGS(assemble));
    return failure.message ? failure : run(arena, toolchain, STRINGS(link));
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
