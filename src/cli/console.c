#include "cli/console.h"

#include "base/os.h"

#include <unistd.h>

bool console_print(Slice text)
{
    int error = os_write(STDOUT_FILENO, text);
    if (error) {
        console_print_error(SLICE("lave: error: cannot write to standard output: "));
        console_print_error(slice_of(os_error_text(error)));
        console_print_error(SLICE("\n"));
    }
    return !error;
}

void console_print_error(Slice text)
{
    os_write(STDERR_FILENO, text);
}

bool console_has_colour(int descriptor)
{
    const char *terminal = os_variable("TERM");
    return !os_variable("NO_COLOR") && os_is_terminal(descriptor) &&
           !(terminal && text_equal(terminal, "dumb"));
}

void console_report(Diagnostics *diagnostics, DiagnosticStyle style)
{
    if (!diagnostics->list.count)
        return;
    Buffer text = buffer_new(diagnostics->arena);
    style.colour = console_has_colour(STDERR_FILENO);
    diagnostics_render(diagnostics, style, &text);
    console_print_error(buffer_slice(&text));
    diagnostics->list.count = 0;
}

Status console_usage_error(Diagnostics *diagnostics, const char *command)
{
    console_report(diagnostics, (DiagnosticStyle){0});
    const char *hint =
        text_format(diagnostics->arena, "Try 'lave %s%s--help'.\n", command, *command ? " " : "");
    console_print_error(slice_of(hint));
    return STATUS_USAGE;
}
