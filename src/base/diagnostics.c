#include "base/diagnostics.h"

enum { WIDEST_EXCERPT = 160 };

void diagnostics_add(Diagnostics *diagnostics, Diagnostic diagnostic)
{
    vec_push(diagnostics->arena, &diagnostics->list, diagnostic);
    diagnostics->errors += diagnostic.severity == SEVERITY_ERROR;
}

#define ADD_FORMATTED(severity)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const char *message = text_vformat(diagnostics->arena, format, arguments);                 \
        va_end(arguments);                                                                         \
        diagnostics_add(diagnostics, (Diagnostic){severity, at, message, {0}});                    \
    } while (0)

bool report_error(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    ADD_FORMATTED(SEVERITY_ERROR);
    return false;
}

void report_warning(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    ADD_FORMATTED(SEVERITY_WARNING);
}

void report_note(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    ADD_FORMATTED(SEVERITY_NOTE);
}

void report_attachment(Diagnostics *diagnostics, Slice text)
{
    vec_last(&diagnostics->list)->attachment = text;
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static void paint(Buffer *out, DiagnosticStyle style, const char *code)
{
    if (style.colour)
        buffer_format(out, "\033[%sm", code);
}

// Control characters in a user's file must not reach the terminal.
static void add_printable(Buffer *out, Slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = slice_bytes(text)[i];
        buffer_byte(out, c < ' ' && c != '\t' && c != '\n' ? '?' : c);
    }
}

static void render_location(Buffer *out, DiagnosticStyle style, Location at)
{
    add_printable(out, slice_of(at.file ? at.file : "lave"));
    if (at.line)
        buffer_format(out, style.visual_studio ? "(%u)" : ":%u", at.line);
    if (at.column && !style.visual_studio)
        buffer_format(out, ":%u", at.column);
    buffer_text(out, ": ");
}

static void render_excerpt(Buffer *out, DiagnosticStyle style, Location at)
{
    size_t caret = at.column ? at.column - 1 : 0;
    size_t first = caret > WIDEST_EXCERPT ? caret - WIDEST_EXCERPT / 2 : 0;
    add_printable(out, slice_part(at.text, first, WIDEST_EXCERPT));
    buffer_byte(out, '\n');
    if (!at.column)
        return;
    for (size_t i = first; i < MIN(caret, at.text.size); i++) {
        bool continues_character = (slice_bytes(at.text)[i] & 0xC0) == 0x80;
        if (!continues_character)
            buffer_byte(out, at.text.data[i] == '\t' ? '\t' : ' ');
    }
    paint(out, style, "1;32");
    buffer_byte(out, '^');
    paint(out, style, "0");
    buffer_byte(out, '\n');
}

void diagnostics_render(const Diagnostics *diagnostics, DiagnosticStyle style, Buffer *out)
{
    static const char *const colours[] = {"1;36", "1;35", "1;31"};
    vec_each (diagnostic, &diagnostics->list) {
        paint(out, style, "1");
        render_location(out, style, diagnostic->location);
        paint(out, style, colours[diagnostic->severity]);
        buffer_format(out, "%s: ", severity_name(diagnostic->severity));
        paint(out, style, "0");
        add_printable(out, slice_of(diagnostic->message));
        buffer_byte(out, '\n');
        if (diagnostic->location.text.size)
            render_excerpt(out, style, diagnostic->location);
        buffer_add(out, diagnostic->attachment);
        if (out->data[out->size - 1] != '\n')
            buffer_byte(out, '\n');
    }
}
