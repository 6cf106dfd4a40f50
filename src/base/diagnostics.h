// Messages for the user, collected as data. Only the command layer prints them.
#pragma once

#include "base/buffer.h"

// The exit codes.
typedef enum { STATUS_OK, STATUS_ERROR, STATUS_USAGE, STATUS_MISMATCH } Status;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// Any field may be left out, from the last one back.
typedef struct {
    const char *file;
    unsigned line;
    unsigned column;
    Slice text; // the line itself, shown with a caret
} Location;

#define NOWHERE ((Location){0})
#define IN_FILE(path) ((Location){.file = (path)})

typedef struct {
    Severity severity;
    Location location;
    const char *message;
    Slice attachment; // shown as it is: what a failed command printed, say
} Diagnostic;

typedef struct {
    Arena *arena;
    VEC(Diagnostic) list;
    size_t errors;
} Diagnostics;

typedef struct {
    bool colour;
    bool visual_studio; // FILE(LINE) in place of FILE:LINE:COLUMN
} DiagnosticStyle;

void diagnostics_add(Diagnostics *diagnostics, Diagnostic diagnostic);
// Returns false, so that a failing function can end with `return report_error(...)`.
PRINTF_LIKE(3) bool report_error(Diagnostics *diagnostics, Location at, const char *format, ...);
PRINTF_LIKE(3) void report_warning(Diagnostics *diagnostics, Location at, const char *format, ...);
PRINTF_LIKE(3) void report_note(Diagnostics *diagnostics, Location at, const char *format, ...);
// Adds to the latest message.
void report_attachment(Diagnostics *diagnostics, Slice text);

const char *severity_name(Severity severity);
void diagnostics_render(const Diagnostics *diagnostics, DiagnosticStyle style, Buffer *out);
