// What a source says to the world: its listing, printed text, assertions and files.
#include "dialect/assembler.h"

#include "basic/tokenise.h"

#include <string.h>

enum { HIGHEST_DISC_ADDRESS = 0xFFFFFF, BASIC_LOAD = 0xFF1900, BASIC_EXEC = 0xFF8023 };

bool read_input(Assembler *a, Position at, Slice path, Slice *contents)
{
    TableEntry *entry = table_entry(a->arena, &a->inputs, path);
    if (!entry->value) {
        const FileReader *files = &a->options->files;
        const char *problem = strlen(path.data) == path.size
                                  ? files->read(files->context, path.data, contents)
                                  : "Its name holds a zero byte";
        if (problem)
            return stop(a, at, "cannot read '%s': %s", path.data, problem);
        entry->value = arena_copy(a->arena, contents, sizeof *contents);
    }
    *contents = *(const Slice *)entry->value;
    return true;
}

bool is_listing(const Assembler *a)
{
    if (!a->final_pass || a->errors || a->options->listing == LISTING_OFF)
        return false;
    const Binding *verbose = a->verbose ? a->verbose->binding : NULL;
    return a->options->listing == LISTING_ON || (verbose && verbose->value.number != 0);
}

static Placed *add_statement(Assembler *a, PlacedKind kind, uint32_t size, bool listed)
{
    vec_push(a->arena, &a->program->statements,
             (Placed){.position = a->statement->position,
                      .address = a->address,
                      .size = size,
                      .kind = (uint8_t)kind,
                      .listed = listed,
                      .elastic = a->elastic});
    return vec_last(&a->program->statements);
}

Placed *place_statement(Assembler *a, PlacedKind kind, uint32_t size)
{
    bool listed = is_listing(a);
    return listed || a->detailed ? add_statement(a, kind, size, listed) : NULL;
}

static void write_place(const Assembler *a, Buffer *out, Position position)
{
    Location at = program_locate(a->program, position);
    buffer_format(out, a->options->visual_studio ? "%s(%u)" : "%s:%u", at.file, at.line);
}

static void print_call_stack(const Assembler *a, Buffer *line, const Op *op)
{
    write_place(a, line, op->position);
    for (unsigned i = a->call_count; op->kind == OP_CALL_STACK && i--;) {
        buffer_byte(line, '\n');
        write_place(a, line, a->calls[i].position);
    }
}

void run_print(Assembler *a, const Statement *statement)
{
    Buffer line = buffer_new(a->arena);
    const Op *cursor = statement->arguments;
    PrintedValue printed = {.position = statement->position};
    for (uint32_t i = 0; i < statement->count; i++) {
        if (cursor->kind == OP_FILE_LINE || cursor->kind == OP_CALL_STACK) {
            print_call_stack(a, &line, cursor++);
            continue;
        }
        Value value;
        if (evaluate(a, &cursor, &value) != VALUE_KNOWN || !a->final_pass)
            continue;
        bool is_hex = cursor[-1].kind == OP_CALL && cursor[-1].function->name[0] == '~';
        if (i == 1 && (is_hex || !value.string))
            printed = (PrintedValue){buffer_slice(&line), value.number, statement->position};
        if (value.string) {
            buffer_add(&line, *value.string);
        } else {
            write_number(&line, value.number);
            buffer_byte(&line, ' ');
        }
    }
    spend(a, 16 + line.size / 4);
    if (!a->final_pass || a->errors)
        return;
    if (statement->count == 2 && printed.caption.size)
        vec_push(a->arena, &a->program->printed, printed);
    Placed *placed = add_statement(a, PLACED_PRINT, 0, true);
    placed->text = buffer_slice(&line).data;
    placed->value = (int32_t)line.size;
}

void run_assert(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    for (uint32_t i = 0; i < statement->count; i++) {
        Position at = cursor->position;
        Value value;
        int32_t holds = 0;
        if (evaluate(a, &cursor, &value) == VALUE_KNOWN && to_integer(a, at, value, &holds) &&
            !holds && a->final_pass && !a->doubtful)
            fail(a, at, "this assertion is false");
    }
}

void run_error(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Slice message;
    if (require_string(a, &cursor, &message))
        stop(a, statement->position, "%.*s", SLICE_ARGS(message));
}

// The start of the line after the one that holds the position, or the end of the file.
static Position next_line(const Assembler *a, Position position)
{
    const SourceFile *file = sources_file(&a->program->sources, position);
    Location at = program_locate(a->program, position);
    size_t offset = (size_t)(at.text.data - file->text.data) + at.text.size + 1;
    return file->base + (Position)MIN(offset, file->text.size);
}

void run_sourceline(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t line = 0;
    Slice file = slice_of(program_locate(a->program, statement->position).file);
    if (!require_in_range(a, &cursor, "a line number", INT32_MAX, &line) ||
        (statement->count == 2 && !require_string(a, &cursor, &file)))
        return;
    if (statement->next && !statement->next->starts_line) {
        fail(a, statement->next->position, "nothing may follow SOURCELINE on its line");
        return;
    }
    // Inside a macro, the new numbers end with the macro.
    const Statement *macro = a->call_count ? a->calls[a->call_count - 1].macro : NULL;
    if (macro) {
        Position after = next_line(a, macro->jump->position);
        Location resumed = program_locate(a->program, after);
        sources_renumber(&a->program->sources, after, resumed.line, resumed.file);
    }
    sources_renumber(&a->program->sources, next_line(a, statement->position), line, file.data);
}

// An optional load or exec address. `*address` holds the default.
static bool take_disc_address(Assembler *a, const Op **cursor, uint32_t *left, uint32_t *address)
{
    if (!*left)
        return true;
    --*left;
    Position at = (*cursor)->position;
    Value value;
    return evaluate(a, cursor, &value) != VALUE_FAILED &&
           to_range(a, at, value, "a file's address", HIGHEST_DISC_ADDRESS, address);
}

// Takes the next argument as a file's name if it is a string. Otherwise leaves it.
static bool take_name(Assembler *a, const Op **cursor, uint32_t *left, const char **name)
{
    const Op *after = *cursor;
    uint32_t random = a->random;
    Value value;
    if (evaluate(a, &after, &value) == VALUE_FAILED)
        return false;
    if (!value.string) {
        a->random = random;
        return true;
    }
    *name = value.string->data;
    if (strlen(*name) != value.string->size)
        return fail(a, (*cursor)->position, "a file's name cannot hold a zero byte");
    *cursor = after;
    --*left;
    return true;
}

static bool check_count(Assembler *a, bool right, const char *usage)
{
    return right || fail(a, a->statement->position, "expected %s %s",
                         statement_name(a->statement->kind), usage);
}

static bool use_default_output(Assembler *a, const char **name)
{
    *name = a->options->default_output;
    if (!*name)
        return fail(a, a->statement->position, "this SAVE has no file name, and -o gives none");
    if (a->saved_nameless)
        return fail(a, a->statement->position, "only one SAVE may leave out its file name");
    a->saved_nameless = true;
    return true;
}

void run_save(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t left = statement->count;
    SavedRange save = {.name = "", .position = statement->position};
    Span span;
    if (!take_name(a, &cursor, &left, &save.name) ||
        !check_count(a, left >= 2 && left <= 4, "[name,] start, end [, exec [, load]]") ||
        !require_span(a, &cursor, MEMORY_SIZE, &span))
        return;
    left -= 2;
    save.start = save.load = save.exec = span.start;
    save.size = span.end - span.start;
    if (!take_disc_address(a, &cursor, &left, &save.exec) ||
        (left &&
         !require_in_range(a, &cursor, "a file's address", HIGHEST_DISC_ADDRESS, &save.load)))
        return;
    if ((!*save.name && !use_default_output(a, &save.name)) || !a->final_pass)
        return;

    save.guard = next_guard(a, span.end);
    save.padding = count_padding(a, span);
    save.regions = (uint32_t)a->program->regions.count;
    save.cells = arena_copy(a->arena, a->memory->cells + save.start, save.size * sizeof(Cell));
    if (a->detailed)
        save.owners =
            arena_copy(a->arena, a->memory->owners + save.start, save.size * sizeof(uint32_t));
    vec_push(a->arena, &a->program->saves, save);
    Placed *placed = place(a, PLACED_SAVE, 0);
    if (placed)
        placed->name = save.name;
}

// Each CRLF, LFCR, LF or CR becomes one CR.
static Slice with_acorn_line_ends(Arena *arena, Slice text)
{
    Buffer converted = buffer_new(arena);
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool ends_line = c == '\n' || c == '\r';
        buffer_byte(&converted, ends_line ? '\r' : (uint8_t)c);
        i += ends_line && text.data[i + 1] == (c == '\n' ? '\r' : '\n');
    }
    return buffer_slice(&converted);
}

static void put(Assembler *a, PutFile file)
{
    file.position = a->statement->position;
    file.saves_before = a->program->saves.count;
    vec_push(a->arena, &a->program->puts, file);
    spend(a, file.contents.size / 4);
}

void run_putfile(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    uint32_t left = statement->count - 1;
    Slice path;
    if (!require_string(a, &cursor, &path))
        return;
    PutFile file = {.name = path.data};
    if (!take_name(a, &cursor, &left, &file.name) ||
        !check_count(a, left == 1 || left == 2, "file, [name,] load [, exec]") ||
        !take_disc_address(a, &cursor, &left, &file.load))
        return;
    file.exec = file.load;
    if (!take_disc_address(a, &cursor, &left, &file.exec) || !a->final_pass ||
        !read_input(a, statement->arguments->position, path, &file.contents))
        return;
    if (statement->kind == S_PUTTEXT)
        file.contents = with_acorn_line_ends(a->arena, file.contents);
    put(a, file);
}

void run_putbasic(Assembler *a, const Statement *statement)
{
    const Op *cursor = statement->arguments;
    Slice path;
    if (!require_string(a, &cursor, &path))
        return;
    Slice name = path;
    Slice listing = {0};
    if ((statement->count == 2 && !require_string(a, &cursor, &name)) || !a->final_pass ||
        !a->options->has_disc || !read_input(a, statement->arguments->position, path, &listing))
        return;
    PutFile file = {.name = name.data, .load = BASIC_LOAD, .exec = BASIC_EXEC};
    if (basic_tokenise(path.data, listing, &file.contents, a->diagnostics)) {
        put(a, file);
    } else {
        note(a, statement->position, "in the BASIC program put on the disc here");
        a->errors++;
        a->stopped = true;
    }
}
