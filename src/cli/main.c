#include "base/path.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <strings.h>

static const ProjectCommand *const commands[] = {
    &build_command,
    &size_command,
    &export_command,
    NULL,
};

static Status print(const char *text)
{
    return console_print(slice_of(text)) ? STATUS_OK : STATUS_ERROR;
}

static Status print_overview(Arena *arena)
{
    Buffer text = buffer_new(arena);
    buffer_text(&text,
                "usage: lave COMMAND [ARGUMENT...]\n\n"
                "Assembles BBC BASIC-style 6502 source with cc65, verifies it and packs it.\n\n");
    for (const ProjectCommand *const *command = commands; *command; command++)
        buffer_format(&text, "  %-8s %s\n", (*command)->name, (*command)->summary);
    for (const Tool *const *tool = tools; *tool; tool++)
        buffer_format(&text, "  %-8s %s\n", (*tool)->name, (*tool)->summary);
    buffer_text(&text,
                "\n'lave COMMAND --help' describes each. 'lave --version' gives the version.\n"
                "Exit codes: 0 done, 1 error, 2 wrong usage, 3 verification mismatch.\n");
    return print(text.data);
}

static bool is_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-help") || text_equal(word, "-h");
}

static bool asks_for_help(Strings arguments)
{
    for (size_t i = 0; i < arguments.count && !text_equal(arguments.items[i], "--"); i++)
        if (is_help(arguments.items[i]))
            return true;
    return false;
}

static Status run_named(Arena *arena, const char *name, Strings arguments)
{
    Suggestion suggestion = {.word = name};
    for (const ProjectCommand *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return asks_for_help(arguments) ? print((*command)->help)
                                            : (*command)->run(arena, arguments);
        suggestion_offer(&suggestion, (*command)->name);
    }
    for (const Tool *const *tool = tools; *tool; tool++) {
        if (text_equal((*tool)->name, name))
            return asks_for_help(arguments) ? print((*tool)->help)
                                            : run_tool(arena, *tool, arguments);
        suggestion_offer(&suggestion, (*tool)->name);
    }
    Diagnostics diagnostics = {.arena = arena};
    report_error(&diagnostics, NOWHERE, "unknown command '%s'%s", name,
                 suggestion_text(arena, &suggestion));
    return console_usage_error(&diagnostics, "");
}

static Status dispatch(Arena *arena, Strings words)
{
    Strings arguments = strings_from(words, 1);
    if (words.count && strcasecmp(path_stem(arena, words.items[0]), "beebasm") == 0)
        return run_named(arena, "asm", arguments);
    if (!arguments.count) {
        print_overview(arena);
        return STATUS_USAGE;
    }
    const char *first = arguments.items[0];
    if (is_help(first) || text_equal(first, "help"))
        return arguments.count > 1
                   ? run_named(arena, arguments.items[1], STRINGS(((const char *[]){"-h"})))
                   : print_overview(arena);
    if (text_equal(first, "--version"))
        return print("lave " LAVE_VERSION "\n");
    if (first[0] == '-')
        return run_named(arena, "asm", arguments);
    return run_named(arena, first, strings_from(arguments, 1));
}

int main(int argc, char **argv)
{
    Arena *arena = arena_new();
    Status status = dispatch(arena, (Strings){(const char **)argv, (size_t)argc, 0});
    arena_free(arena);
    return (int)status;
}
