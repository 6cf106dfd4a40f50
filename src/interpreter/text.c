// Finding the way about the program in memory, and from there to its listing.
#include "interpreter/machine.h"

#include "basic/detokenise.h"

#include <string.h>

void expect_end(Machine *m)
{
    if (!at_statement_end(m))
        raise_expecting(m, ERROR_SYNTAX, "the end of the statement");
}

void expect_comma(Machine *m)
{
    if (!take(m, ','))
        raise_expecting(m, ERROR_MISSING_COMMA, "a comma");
}

void expect_bracket(Machine *m)
{
    if (!take(m, ')'))
        raise_expecting(m, ERROR_MISSING_BRACKET, "a closing bracket");
}

void skip_line(Machine *m)
{
    const uint8_t *end = rawmemchr(m->cursor, '\r');
    m->steps += (size_t)(end - m->cursor) / 64;
    m->cursor = end;
}

void enter_line(Machine *m)
{
    if (m->cursor[1] & END_OF_PROGRAM)
        longjmp(m->jump, JUMP_END);
    m->cursor += LINE_HEADER;
}

static bool is_line(const Machine *m, const uint8_t *line)
{
    return line[0] == '\r' && line[3] >= LINE_HEADER &&
           line - m->memory->bytes + line[3] < MEMORY_SIZE;
}

static const uint8_t *checked_line(Machine *m, const uint8_t *line)
{
    if (line[0] == '\r' && line[1] & END_OF_PROGRAM)
        return NULL;
    if (!is_line(m, line))
        raise_error(m, ERROR_FATAL, "Bad program: its text has been overwritten at &%04tX",
                    line - m->memory->bytes);
    spend(m, 1);
    return line;
}

const uint8_t *first_line(Machine *m)
{
    return checked_line(m, m->memory->bytes + m->page);
}

const uint8_t *line_after(Machine *m, const uint8_t *line)
{
    return checked_line(m, line + line[3]);
}

const uint8_t *take_line(Machine *m)
{
    unsigned number = 0;
    if (take(m, TOKEN_LINE_NUMBER)) {
        number = line_reference_at(m->cursor);
        m->cursor += 3;
    } else {
        number = (unsigned)evaluate_integer(m) & HIGHEST_LINE_NUMBER;
    }
    uint16_t *known = &m->lines[number % (COUNT(m->lines) - 1)];
    const uint8_t *line = m->memory->bytes + *known;
    if (*known && line_number_at(line) == number)
        return line;
    for (line = first_line(m); line && line_number_at(line) < number;)
        line = line_after(m, line);
    if (!line || line_number_at(line) != number)
        raise_error(m, ERROR_NO_LINE, "%u", number);
    *known = (uint16_t)(line - m->memory->bytes);
    return line;
}

void forget_lines(Machine *m)
{
    memset(m->lines, 0, sizeof m->lines);
    spend(m, 8);
}

Position position_of(const Machine *m, const uint8_t *text)
{
    if (!text)
        return 0;
    size_t address = (size_t)(text - m->memory->bytes);
    for (size_t i = m->texts.count; i--;) {
        const DiscFile *file = m->texts.items[i];
        if (address - file->loaded_at < file->program_size)
            return file->source->base + file->offsets[address - file->loaded_at];
    }
    return 0;
}

static void add_listing(Machine *m, DiscFile *file, Slice program)
{
    Sources *sources = &m->result->program.sources;
    Buffer listing = buffer_new(m->arena);
    uint32_t *offsets = NEW_ARRAY(m->arena, uint32_t, program.size);
    basic_list(program, &listing, offsets);
    file->source = sources_add(sources, file->label, buffer_slice(&listing));
    file->offsets = offsets;
    file->program_size = program.size;
    const uint8_t *bytes = slice_bytes(program);
    for (size_t at = 0; !(bytes[at + 1] & END_OF_PROGRAM); at += bytes[at + 3]) {
        Position start = file->source->base + (at ? offsets[at] + 1 : 0);
        sources_renumber(sources, start, line_number_at(bytes + at), file->label);
    }
    spend(m, 8 * program.size);
}

void note_load(Machine *m, DiscFile *file, uint32_t address)
{
    forget_lines(m);
    Slice contents = buffer_slice(&file->contents);
    size_t size = basic_program_size(contents);
    if (!size)
        return;
    if (!file->source)
        add_listing(m, file, slice_part(contents, 0, size));
    size_t kept = 0;
    vec_each (text, &m->texts)
        if (*text != file)
            m->texts.items[kept++] = *text;
    m->texts.count = kept;
    file->loaded_at = address;
    vec_push(m->arena, &m->texts, file);
}
