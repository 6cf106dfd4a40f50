// Star commands: those of the operating system and DFS that a build can use.
#include "interpreter/machine.h"

#include "basic/detokenise.h"

#include <strings.h>

static void skip_spaces(Slice *rest)
{
    while (slice_starts(*rest, SLICE(" ")))
        *rest = slice_part(*rest, 1, SIZE_MAX);
}

// A word, or text in quotes.
static Slice take_argument(Slice *rest)
{
    skip_spaces(rest);
    bool quoted = slice_starts(*rest, SLICE("\""));
    *rest = slice_part(*rest, quoted, SIZE_MAX);
    Slice argument = SLICE("");
    slice_split(rest, quoted ? '"' : ' ', &argument);
    return argument;
}

// False if there is none.
static bool take_address(Slice *rest, uint32_t *address)
{
    skip_spaces(rest);
    size_t size = 0;
    uint32_t value = 0;
    for (; size < rest->size && hex_digit(rest->data[size]) >= 0; size++)
        value = value << 4 | (uint32_t)hex_digit(rest->data[size]);
    *rest = slice_part(*rest, size, SIZE_MAX);
    skip_spaces(rest);
    if (size)
        *address = value;
    return size;
}

static void expect_no_more(Machine *m, Slice rest)
{
    if (rest.size)
        raise_error(m, ERROR_BAD_ADDRESS, "expected hexadecimal digits, not '%.*s'",
                    SLICE_ARGS(rest));
}

// NAME [ADDRESS]
static void load(Machine *m, Slice rest)
{
    DiscFile *file = require_file(m, take_argument(&rest));
    uint32_t address = file->load;
    bool is_given = take_address(&rest, &address);
    expect_no_more(m, rest);
    if (!is_given && !(uint16_t)address) {
        if (!basic_program_size(buffer_slice(&file->contents)))
            raise_error(m, ERROR_FATAL,
                        "'%s' has no load address; give one here, or in a .inf file", file->label);
        address = m->page;
    }
    load_contents(m, file, address);
}

// NAME START END|+LENGTH [EXEC [RELOAD]]
static void save(Machine *m, Slice rest)
{
    Slice name = take_argument(&rest);
    uint32_t start = 0;
    uint32_t end = 0;
    bool has_start = take_address(&rest, &start);
    bool is_length = slice_starts(rest, SLICE("+"));
    rest = slice_part(rest, is_length, SIZE_MAX);
    if (!has_start || !take_address(&rest, &end))
        raise_error(m, ERROR_BAD_ADDRESS, "expected *SAVE NAME START END, or START +LENGTH");
    uint32_t exec = start;
    uint32_t reload = start;
    take_address(&rest, &exec);
    take_address(&rest, &reload);
    expect_no_more(m, rest);
    DiscFile *file = save_file(m, name, start, is_length ? start + end : end);
    file->load = reload;
    file->exec = exec;
}

static void select_drive(Machine *m, Slice rest)
{
    Slice drive = take_argument(&rest);
    drive = slice_part(drive, slice_starts(drive, SLICE(":")), SIZE_MAX);
    if (drive.size != 1 || (unsigned)(drive.data[0] - '0') >= DRIVE_COUNT)
        raise_error(m, ERROR_BAD_DRIVE, "drives are 0 to %d", DRIVE_COUNT - 1);
    m->drive = (unsigned)(drive.data[0] - '0');
}

// [:DRIVE.]DIRECTORY
static void select_directory(Machine *m, Slice rest)
{
    Slice directory = take_argument(&rest);
    Slice drive;
    if (slice_starts(directory, SLICE(":")) && slice_split(&directory, '.', &drive))
        select_drive(m, drive);
    if (directory.size > 1)
        raise_error(m, ERROR_BAD_DIRECTORY, "a directory's name is one character");
    m->directory = (char)(directory.size ? directory.data[0] : '$');
    m->spare_directory = 0;
}

static void delete_file(Machine *m, Slice rest)
{
    DiscFile *file = require_file(m, take_argument(&rest));
    require_closed(m, file);
    file->exists = false;
}

static void rename_file(Machine *m, Slice rest)
{
    DiscFile *old = require_file(m, take_argument(&rest));
    Slice name = take_argument(&rest);
    require_closed(m, old);
    if (find_file(m, name))
        raise_error(m, ERROR_EXISTS, "'%.*s'", SLICE_ARGS(name));
    DiscFile *new = create_file(m, name);
    buffer_add(&new->contents, buffer_slice(&old->contents));
    spend(m, old->contents.size);
    new->load = old->load;
    new->exec = old->exec;
    new->start = old->start;
    new->marks = old->marks;
    new->owners = old->owners;
    old->exists = false;
}

static void ignore(Machine *m, Slice rest)
{
    (void)m;
    (void)rest;
}

// In the order that decides what an abbreviation means. Null: known, but not supported.
static const struct {
    const char *name;
    void (*run)(Machine *m, Slice rest);
} commands[] = {
    {"CAT", ignore},         {"FX", ignore},          {"BASIC", NULL},
    {"EXEC", NULL},          {"HELP", ignore},        {"KEY", ignore},
    {"LOAD", load},          {"MOTOR", ignore},       {"OPT", ignore},
    {"RUN", NULL},           {"SAVE", save},          {"SPOOL", NULL},
    {"TAPE", ignore},        {"TV", ignore},          {"ACCESS", ignore},
    {"COMPACT", ignore},     {"DELETE", delete_file}, {"DIR", select_directory},
    {"DRIVE", select_drive}, {"DISC", ignore},        {"DISK", ignore},
    {"INFO", ignore},        {"LIB", ignore},         {"RENAME", rename_file},
    {"TITLE", ignore},
};

void run_command(Machine *m, Slice command)
{
    spend(m, 16 + command.size / 4);
    while (slice_starts(command, SLICE(" ")) || slice_starts(command, SLICE("*")))
        command = slice_part(command, 1, SIZE_MAX);
    if (!command.size || command.data[0] == '|')
        return;
    size_t letters = 0;
    while (letters < command.size && is_letter(command.data[letters]))
        letters++;
    bool is_cut = letters < command.size && command.data[letters] == '.';
    for (size_t i = 0; i < COUNT(commands); i++) {
        const char *name = commands[i].name;
        if (strncasecmp(name, command.data, letters) != 0 || (!is_cut && name[letters]))
            continue;
        if (!commands[i].run)
            break;
        commands[i].run(m, slice_part(command, letters + is_cut, SIZE_MAX));
        return;
    }
    raise_error(m, ERROR_FATAL, "lave does not support the command *%.*s", SLICE_ARGS(command));
}
