// Names each label by its scopes, as "-dd" shows it: ".draw.loop". Only detailed programs pay.
#include "dialect/assembler.h"

static const char *latest_path(const Scope *scope)
{
    return scope->label_path ? scope->label_path : scope->path;
}

static void start_scope(Assembler *a, const char *path)
{
    Scope *scope = &a->scopes[a->depth];
    scope->path = path;
    scope->label_path = NULL;
    scope->start = scope->label_address = a->address;
}

void path_enter_scope(Assembler *a)
{
    if (!a->detailed)
        return;
    const Scope *parent = &a->scopes[a->depth - 1];
    uint32_t distance = a->scopes[a->depth].number - parent->number;
    start_scope(a, parent->label_address == a->address
                       ? latest_path(parent)
                       : text_format(a->arena, "%s._%u", parent->path, distance));
}

void path_enter_trip(Assembler *a, const Binding *variable)
{
    if (!a->detailed)
        return;
    Buffer path = buffer_new(a->arena);
    buffer_format(&path, "%s._%s_", latest_path(&a->scopes[a->depth - 1]), variable->name->text);
    write_number(&path, variable->value.number);
    start_scope(a, path.data);
}

void path_leave_scope(Assembler *a)
{
    a->scopes[a->depth].label_path = NULL;
    a->scopes[a->depth].label_address = a->scopes[a->depth].start;
}

const char *path_for_label(Assembler *a, const Name *name)
{
    if (!a->detailed)
        return NULL;
    Scope *scope = &a->scopes[a->depth];
    scope->label_path = text_format(a->arena, "%s.%s", scope->path, name->text);
    scope->label_address = a->address;
    return scope->label_path;
}
