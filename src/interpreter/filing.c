// The filing system. Written files stay in memory, in front of those on the user's discs.
#include "interpreter/machine.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NAMES = 4096, LONGEST_NAME = 64 };

typedef struct {
    unsigned drive;
    bool has_directory;
    char text[sizeof "$." + LONGEST_NAME];
} FileName;

// [:DRIVE.][DIRECTORY.]NAME
static FileName parse_name(Machine *m, Slice written)
{
    FileName name = {.drive = m->drive};
    Slice rest = slice_trim(written);
    if (rest.size > 2 && rest.data[0] == ':' && rest.data[2] == '.') {
        name.drive = (unsigned)(rest.data[1] - '0');
        rest = slice_part(rest, 3, SIZE_MAX);
    }
    if (name.drive >= DRIVE_COUNT)
        raise_error(m, ERROR_BAD_DRIVE, "'%.*s'", SLICE_ARGS(written));
    name.has_directory = rest.size > 2 && rest.data[1] == '.';
    bool is_printable = true;
    for (size_t i = 0; i < rest.size; i++)
        is_printable &= slice_bytes(rest)[i] >= ' ';
    if (!rest.size || rest.size > LONGEST_NAME || !is_printable)
        raise_error(m, ERROR_BAD_NAME, "'%.*s'", SLICE_ARGS(written));
    if (name.has_directory)
        memcpy(name.text, rest.data, rest.size);
    else
        snprintf(name.text, sizeof name.text, "%c.%.*s", m->directory, SLICE_ARGS(rest));
    return name;
}

static void look_on_disc(Machine *m, DiscFile *file)
{
    const FileFinder *finder = &m->options->files;
    size_t errors = m->diagnostics->errors;
    FoundFile found = {0};
    file->exists = finder->find(finder->context, file->drive, file->name, &found);
    if (m->diagnostics->errors != errors)
        longjmp(m->jump, JUMP_END);
    if (!file->exists)
        return;
    file->label = found.label;
    file->load = found.member.load;
    file->exec = found.member.exec;
    file->contents = buffer_around(m->arena, found.member.contents);
}

// The entry for a name, whether or not the file exists. Case is ignored.
static DiscFile *entry_for(Machine *m, const FileName *name, bool look)
{
    char key[1 + sizeof name->text] = {(char)('0' + name->drive)};
    for (size_t i = 0; name->text[i]; i++)
        key[i + 1] = upper_case(name->text[i]);
    spend(m, 16);
    DiscFile *file = table_get(&m->files, slice_of(key));
    if (file)
        return file;
    if (m->files.count == MOST_NAMES)
        raise_error(m, ERROR_FATAL, "the program has used over %d names of files", MOST_NAMES);
    file = NEW(m->arena, DiscFile);
    file->name = file->label = slice_string(m->arena, slice_of(name->text));
    file->drive = name->drive;
    table_entry(m->arena, &m->files, slice_of(slice_string(m->arena, slice_of(key))))->value = file;
    if (look)
        look_on_disc(m, file);
    return file;
}

DiscFile *find_file(Machine *m, Slice written)
{
    FileName name = parse_name(m, written);
    DiscFile *file = entry_for(m, &name, true);
    if (!file->exists && !name.has_directory && m->spare_directory) {
        name.text[0] = m->spare_directory;
        file = entry_for(m, &name, true);
        if (file->exists)
            m->directory = m->spare_directory;
    }
    return file->exists ? file : NULL;
}

DiscFile *require_file(Machine *m, Slice written)
{
    DiscFile *file = find_file(m, written);
    if (file)
        return file;
    FileName name = parse_name(m, written);
    raise_error(m, ERROR_NOT_FOUND, "drive %u has no file '%s'; --file can supply one", name.drive,
                name.text);
}

void require_closed(Machine *m, const DiscFile *file)
{
    for (size_t i = 0; i < MOST_CHANNELS; i++)
        if (m->channels[i].file == file)
            raise_error(m, ERROR_OPEN, "'%s' has not been closed", file->name);
}

void begin_writing(Machine *m, DiscFile *file)
{
    if (!file->written)
        vec_push(m->arena, &m->written, file);
    Slice old = buffer_slice(&file->contents);
    file->contents = buffer_new(m->arena);
    if (old.size)
        buffer_add(&file->contents, old);
    spend(m, 64 + old.size);
    file->exists = file->written = true;
    file->position = position_of(m, m->statement);
    file->marks = NULL;
    file->owners = NULL;
    file->source = NULL;
    file->program_size = 0;
}

DiscFile *create_file(Machine *m, Slice written)
{
    FileName name = parse_name(m, written);
    DiscFile *file = entry_for(m, &name, false);
    require_closed(m, file);
    if (!text_equal(file->name, name.text))
        file->name = slice_string(m->arena, slice_of(name.text));
    file->label = file->name;
    file->contents.size = file->start = file->load = file->exec = 0;
    begin_writing(m, file);
    return file;
}

void load_contents(Machine *m, DiscFile *file, uint32_t address)
{
    Memory *memory = m->memory;
    require_own_address(m, address);
    size_t start = (uint16_t)address;
    size_t size = file->contents.size;
    if (start + size > MEMORY_SIZE)
        raise_error(m, ERROR_FATAL, "'%s' has %zu bytes, too many to load at &%04zX", file->label,
                    size, start);
    if (start == m->page && m->heap > m->lomem && start < m->heap && start + size > m->lomem)
        raise_error(m, ERROR_FATAL,
                    "'%s' would load over the variables at &%04X; lower PAGE with --page",
                    file->label, m->lomem);
    spend(m, size / 4);
    memcpy(memory->bytes + start, buffer_slice(&file->contents).data, size);
    for (size_t i = 0; i < size; i++)
        memory->marks[start + i] = file->marks ? file->marks[i] & CELL_BITS : 0;
    memset(memory->distances + start, 0, size * sizeof(uint16_t));
    for (size_t i = 0; m->detailed && i < size; i++)
        memory->owners[start + i] = file->owners ? file->owners[i] : 0;
    note_load(m, file, (uint32_t)start);
}

// Gaps in code that is built in screen memory may be saved, but not a picture or a ROM.
static void check_known(Machine *m, uint32_t start, uint32_t size)
{
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < size; i++)
        unknown += (m->memory->marks[start + i] & MARK_UNKNOWN) != 0;
    if (size && unknown == size)
        peek(m, start, 1);
}

// The first instruction speaks for the whole file.
static uint16_t running_address(const Memory *memory, uint32_t start, uint32_t size)
{
    for (uint32_t at = start; at < start + size; at++)
        if (memory->marks[at] & CELL_OPCODE)
            return (uint16_t)(start + memory->distances[at]);
    return (uint16_t)start;
}

DiscFile *save_file(Machine *m, Slice name, uint32_t start, uint32_t end)
{
    Memory *memory = m->memory;
    require_own_address(m, start);
    uint32_t from = (uint16_t)start;
    // Either address may start FFFF without the other.
    uint32_t size = (end - start) % MEMORY_SIZE;
    if (from + size > MEMORY_SIZE)
        raise_error(m, ERROR_FATAL, "cannot save from &%X to &%X", start, end);
    check_known(m, from, size);
    spend(m, 2 * (size_t)size);
    DiscFile *file = create_file(m, name);
    file->start = running_address(memory, from, size);
    file->load = file->exec = start;
    buffer_add(&file->contents, (Slice){(const char *)memory->bytes + from, size});
    file->marks = arena_copy(m->arena, memory->marks + from, size * sizeof(Cell));
    if (m->detailed)
        file->owners = arena_copy(m->arena, memory->owners + from, size * sizeof(uint32_t));
    return file;
}
