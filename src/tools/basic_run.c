#include "tools/basic_run.h"

#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "image/inf.h"
#include "tools/basic_disc.h"

#include <string.h>

enum { OS_ROM_ADDRESS = 0xC000, LOWEST_PAGE = 0x800 };

typedef struct {
    InterpreterOptions interpreter;
    const char *disc;
    const char *folder;
    const char *rom;
    Strings supplied;
} RunOptions;

static bool parse_address(Job *job, const char *flag, const char *text, uint32_t *address)
{
    if (!text || (inf_parse_address(slice_of(text), address) && *address >= LOWEST_PAGE &&
                  *address < MEMORY_SIZE))
        return true;
    return report_error(job->diagnostics, NOWHERE,
                        "%s takes a hexadecimal address from 800 to FFFF, not '%s'", flag, text);
}

// Gives the place of a one-character value among the choices. `*index` holds the default.
static bool parse_choice(Job *job, const char *flag, const char *text, const char *choices,
                         unsigned *index)
{
    if (!text)
        return true;
    const char *found = strlen(text) == 1 ? strchr(choices, text[0]) : NULL;
    if (!found)
        return report_error(job->diagnostics, NOWHERE, "%s takes one of the digits %s, not '%s'",
                            flag, choices, text);
    *index = (unsigned)(found - choices);
    return true;
}

static bool check_options(Job *job, const RunOptions *options, const char *directory)
{
    if (!options->disc)
        return report_error(job->diagnostics, NOWHERE, "name a program, or a disc and a program");
    if (!options->folder)
        return report_error(job->diagnostics, NOWHERE, "name a folder for the saved files with -o");
    if (directory && strlen(directory) != 1)
        return report_error(job->diagnostics, NOWHERE, "--dir takes one character, not '%s'",
                            directory);
    if (options->interpreter.page % 0x100)
        return report_error(job->diagnostics, NOWHERE, "--page takes a multiple of &100");
    return true;
}

static bool parse_options(Job *job, Strings arguments, RunOptions *options)
{
    InterpreterOptions *interpreter = &options->interpreter;
    const char *drive = NULL;
    const char *directory = NULL;
    const char *page = NULL;
    const char *himem = NULL;
    const char *version = NULL;
    const char *limit = NULL;
    const Option table[] = {
        {"-o", .value = &options->folder},
        {"--input", .values = &interpreter->inputs},
        {"-D", .values = &interpreter->definitions},
        {"--file", .values = &options->supplied},
        {"--rom", .value = &options->rom},
        {"--drive", .value = &drive},
        {"--dir", .value = &directory},
        {"--page", .value = &page},
        {"--himem", .value = &himem},
        {"--basic", .value = &version},
        {"--limit", .value = &limit},
        {"--listing", .flag = &interpreter->list_all},
        {0},
    };
    Strings operands = {0};
    if (!options_parse(job->diagnostics, arguments, table, &operands))
        return false;
    if (limit && !options_number(limit, &interpreter->most_steps))
        return report_error(job->diagnostics, NOWHERE, "--limit takes a number, not '%s'", limit);
    unsigned is_basic_4 = 0;
    if (!parse_choice(job, "--drive", drive, "0123", &interpreter->drive) ||
        !parse_choice(job, "--basic", version, "24", &is_basic_4) ||
        !parse_address(job, "--page", page, &interpreter->page) ||
        !parse_address(job, "--himem", himem, &interpreter->himem))
        return false;
    interpreter->version = !version ? BASIC_ANY : is_basic_4 ? BASIC_4 : BASIC_2;
    interpreter->directory = (char)(directory ? directory[0] : 0);
    if (operands.count) {
        options->disc = operands.items[0];
        interpreter->programs = strings_from(operands, 1);
    }
    return check_options(job, options, directory);
}

// FILE[@ADDRESS]
static bool read_rom(Job *job, const char *operand, InterpreterOptions *interpreter)
{
    const char *at = strrchr(operand, '@');
    const char *path = operand;
    uint32_t address = OS_ROM_ADDRESS;
    if (at && inf_parse_address(slice_of(at + 1), &address))
        path = slice_string(job->arena, (Slice){operand, (size_t)(at - operand)});
    else
        address = OS_ROM_ADDRESS;
    interpreter->rom_address = address;
    if (!job_read(job, path, &interpreter->rom))
        return false;
    return address + interpreter->rom.size <= MEMORY_SIZE ||
           report_error(job->diagnostics, IN_FILE(path), "%zu bytes do not fit in memory at &%X",
                        interpreter->rom.size, address);
}

static bool open_disc(Job *job, RunOptions *options, BasicDisc *disc)
{
    InterpreterOptions *interpreter = &options->interpreter;
    const char *first = NULL;
    if (!basic_disc_open(disc, job, options->disc, &first))
        return false;
    Strings programs = {0};
    if (first)
        vec_push(job->arena, &programs, first);
    vec_each (name, &interpreter->programs)
        vec_push(job->arena, &programs, *name);
    interpreter->programs = programs;
    interpreter->files = basic_disc_finder(disc);
    vec_each (operand, &options->supplied)
        if (!basic_disc_supply(disc, *operand))
            return false;
    return !options->rom || read_rom(job, options->rom, interpreter);
}

// Files from all drives share the folder, unless an earlier one has the name.
static void write_files(Job *job, const char *folder, Interpretation *result)
{
    Arena *arena = job->arena;
    Members written = {0};
    for (size_t i = 0; i < result->program.saves.count; i++) {
        SavedRange *save = &result->program.saves.items[i];
        Member member = {save->name, save->load, save->exec, {NULL, save->size}};
        const char *name = inf_host_name(arena, member.name);
        bool is_taken = false;
        vec_each (earlier, &written)
            is_taken |= member_is_named(earlier, member.name, 0);
        if (is_taken)
            name = text_format(arena, "drive%u/%s", result->drives.items[i], name);
        vec_push(arena, &written, member);
        save->name = workspace_clean(job->workspace, path_join(arena, folder, name));
        job_write_range(job, save);
        job_write(job, text_format(arena, "%s.inf", save->name), inf_write(arena, &member));
    }
}

Status basic_run(Job *job, Strings arguments)
{
    RunOptions options = {.interpreter = {.most_steps = INTERPRETER_USUAL_STEPS,
                                          .list_none = job->abridge,
                                          .detail = job->detail,
                                          .encoder = job->workspace->session->encoder}};
    BasicDisc disc;
    if (!parse_options(job, arguments, &options))
        return STATUS_USAGE;
    if (!open_disc(job, &options, &disc))
        return STATUS_ERROR;
    if (!options.interpreter.programs.count) {
        report_error(job->diagnostics, NOWHERE, "name a program in '%s' to run", options.disc);
        return STATUS_USAGE;
    }

    Interpretation *result = NEW(job->arena, Interpretation);
    bool succeeded = interpreter_run(&options.interpreter, result, job->diagnostics);
    job->program = &result->program;
    job->abridged = job->abridge && result->has_listing;
    job->output = result->printed;
    if (job->output.size && job->output.data[job->output.size - 1] != '\n')
        buffer_byte(&job->output, '\n');
    if (!succeeded)
        return STATUS_ERROR;
    if (!result->program.saves.count)
        buffer_text(&job->log, "warning: the program saved no file.\n");
    write_files(job, options.folder, result);
    return job_spares_inputs(job, NULL) ? STATUS_OK : STATUS_ERROR;
}
