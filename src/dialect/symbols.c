// Scopes, labels and assignments. Each name points at its innermost binding, so a lookup is one
// load. In the second pass a scope opens with all that the first pass defined in it.
#include "dialect/assembler.h"

#include <math.h>
#include <string.h>

// The link in the name's chain at which a binding of this depth belongs.
static Binding **link_at(Name *name, unsigned depth)
{
    Binding **link = &name->binding;
    while (*link && (*link)->depth > depth)
        link = &(*link)->hidden;
    return link;
}

static Binding *find_at(Name *name, unsigned depth)
{
    Binding *binding = *link_at(name, depth);
    return binding && binding->depth == depth ? binding : NULL;
}

static void show(Binding *binding)
{
    Binding **link = link_at(binding->name, binding->depth);
    binding->hidden = *link;
    *link = binding;
}

static void hide(const Binding *binding)
{
    Binding **link = &binding->name->binding;
    while (*link != binding)
        link = &(*link)->hidden;
    *link = binding->hidden;
}

static Binding *define(Assembler *a, Name *name, unsigned depth, Value value)
{
    Binding *binding = NEW(a->arena, Binding);
    *binding =
        (Binding){value, name, .sibling = a->scopes[depth].symbols, .depth = (uint16_t)depth};
    a->scopes[depth].symbols = binding;
    show(binding);
    return binding;
}

Binding *new_temporary(Assembler *a, Name *name, Value value)
{
    Binding *binding = a->spare_bindings ? a->spare_bindings : NEW(a->arena, Binding);
    a->spare_bindings = binding->sibling;
    *binding = (Binding){.value = value, .name = name};
    return binding;
}

static void show_here(const Assembler *a, Binding *list)
{
    for (Binding *binding = list; binding; binding = binding->sibling) {
        binding->depth = (uint16_t)a->depth;
        show(binding);
    }
}

void bind_parameters(Assembler *a, Binding *parameters)
{
    a->scopes[a->depth].parameters = parameters;
    show_here(a, parameters);
}

Binding *bind_temporary(Assembler *a, Name *name, Value value)
{
    Binding *binding = new_temporary(a, name, value);
    show_here(a, binding);
    return binding;
}

void release_temporaries(Assembler *a, Binding *list)
{
    while (list) {
        Binding *binding = list;
        list = binding->sibling;
        binding->sibling = a->spare_bindings;
        a->spare_bindings = binding;
    }
}

void unbind(Assembler *a, Binding *binding)
{
    hide(binding);
    release_temporaries(a, binding);
}

bool open_scope(Assembler *a, ScopeKind kind)
{
    if (a->depth == DEEPEST_NESTING)
        return stop(a, a->statement->position,
                    "braces, loops and macro calls nest more than %d deep%s", DEEPEST_NESTING,
                    kind == SCOPE_MACRO ? "; does a macro call itself without end?" : "");
    Scope *scope = &a->scopes[++a->depth];
    scope->kind = kind;
    scope->number = a->scopes_opened++;
    scope->opener = a->statement;
    scope->symbols = scope->parameters = NULL;
    if (a->final_pass && scope->number < a->kept.count)
        scope->symbols = a->kept.items[scope->number];
    show_here(a, scope->symbols);
    if (kind != SCOPE_LOOP)
        path_enter_scope(a);
    return true;
}

void close_scope(Assembler *a)
{
    Scope *scope = &a->scopes[a->depth--];
    for (const Binding *binding = scope->parameters; binding; binding = binding->sibling)
        hide(binding);
    release_temporaries(a, scope->parameters);
    for (const Binding *binding = scope->symbols; binding; binding = binding->sibling)
        hide(binding);
    if (!a->final_pass && scope->symbols) {
        while (a->kept.count <= scope->number)
            vec_push(a->arena, &a->kept, NULL);
        a->kept.items[scope->number] = scope->symbols;
    }
    path_leave_scope(a);
}

bool require_new_name(Assembler *a, Name *name, unsigned depth)
{
    const Binding *earlier = find_at(name, depth);
    if (!earlier)
        return true;
    size_t errors = a->errors;
    const char *hint = "";
    if (earlier->kind == BINDING_HERE)
        hint = "; ORG sets the address";
    else if (!earlier->symbol && !depth && a->statement->kind == S_ASSIGN)
        hint = "; '=?' gives a value only if there is none";
    fail(a, a->statement->position, "'%s' is already defined%s", name->text, hint);
    if (a->errors > errors && earlier->symbol)
        note(a, earlier->symbol->position, "the first definition is here");
    return false;
}

static Symbol *add_symbol(Assembler *a, Binding *binding)
{
    Symbol *symbol = NEW(a->arena, Symbol);
    *symbol = (Symbol){
        .name = binding->name->text,
        .value = binding->value.string ? NAN : binding->value.number,
        .position = a->statement->position,
        .region = (uint32_t)a->program->regions.count - 1,
        .is_global = binding->depth == 0,
    };
    vec_push(a->arena, &a->program->symbols, symbol);
    binding->symbol = symbol;
    return symbol;
}

static bool find_label_depth(Assembler *a, const Statement *statement, unsigned *depth)
{
    if (statement->kind == S_OUTER_LABEL && a->depth == 0)
        return fail(a, statement->position, "'.^' needs a scope to be outside of");
    *depth = statement->kind == S_GLOBAL_LABEL ? 0 : a->depth - (statement->kind == S_OUTER_LABEL);
    for (unsigned i = a->depth; i > *depth; i--)
        if (a->scopes[i].kind != SCOPE_BLOCK)
            return fail(a, statement->position, "a label cannot be defined outside its %s",
                        a->scopes[i].kind == SCOPE_LOOP ? "loop" : "macro");
    return true;
}

static void report_moved_label(Assembler *a, const Statement *statement, const Binding *binding)
{
    const char *name = statement->name->text;
    if (binding)
        fail(a, statement->position,
             "'%s' moved from &%04X in the first pass to &%04X in the second", name,
             (unsigned)binding->value.number, a->address);
    else
        fail(a, statement->position, "'%s' is defined only in the second pass", name);
    if (a->resized)
        note(a, a->resized, "this instruction changed size; define its operand before it is used");
    a->doubtful = true;
}

void run_label(Assembler *a, const Statement *statement)
{
    unsigned depth = 0;
    if (!find_label_depth(a, statement, &depth))
        return;
    if (!a->final_pass) {
        Value address = {.number = a->address};
        if (require_new_name(a, statement->name, depth))
            add_symbol(a, define(a, statement->name, depth, address))->is_label = true;
        return;
    }
    const Binding *binding = find_at(statement->name, depth);
    if (binding && !(binding->symbol && binding->symbol->is_label))
        binding = NULL;
    if (!binding || binding->value.number != a->address) {
        if (!a->doubtful && !a->errors)
            report_moved_label(a, statement, binding);
        return;
    }
    a->labelled_address = a->address;
    binding->symbol->path = path_for_label(a, statement->name);
    Placed *placed = place(a, PLACED_LABEL, 0);
    if (placed)
        placed->symbol = binding->symbol;
}

// The first pass's value stands. The expression runs again for its random numbers and its terms.
static void repeat_assignment(Assembler *a, const Statement *statement)
{
    a->impure = true;
    if (!statement->has_effects && !a->detailed)
        return;
    const Op *cursor = statement->arguments;
    const Binding *binding = find_at(statement->name, a->depth);
    Value value = {0};
    if ((statement->has_effects || a->symbolic) && !require_value(a, &cursor, &value))
        return;
    Symbol *symbol = binding ? binding->symbol : NULL;
    if (!symbol || symbol->position != statement->position)
        return;
    if (value.number == symbol->value)
        symbol->definition = value.term;
    Placed *placed = place(a, PLACED_ASSIGNMENT, 0);
    if (placed)
        placed->symbol = symbol;
}

void run_assignment(Assembler *a, const Statement *statement)
{
    // The first pass has not seen this if it replayed the macro call from memory.
    if (a->final_pass && find_at(statement->name, a->depth)) {
        repeat_assignment(a, statement);
        return;
    }
    const Op *cursor = statement->arguments;
    Value value;
    bool known = require_value(a, &cursor, &value);
    if (statement->kind == S_DEFAULT && find_at(statement->name, a->depth))
        return;
    if (!require_new_name(a, statement->name, a->depth))
        return;
    // In the second pass, earlier uses of the name will mean this and not what it hides.
    a->impure |= statement->name->binding != NULL;
    Binding *binding = define(a, statement->name, a->depth, value);
    binding->kind = known ? BINDING_VALUE : BINDING_BROKEN;
    add_symbol(a, binding);
}

// One literal, as in the source, but it may also be negative or start with 0x.
static bool parse_option_number(Assembler *a, const char *text, double *number)
{
    bool negative = text[0] == '-';
    if (scan_word(text, "0X"))
        text = text_format(a->arena, "&%s", text + 2);
    parser_start(&a->parser, text + negative, 0, true);
    if (!parse_number(&a->parser, number) || *a->parser.cursor)
        return false;
    *number = negative ? -*number : *number;
    return true;
}

static bool define_option(Assembler *a, const char *definition, bool is_string)
{
    const char *flag = is_string ? "-S" : "-D";
    Slice name = {definition, strcspn(definition, "=")};
    const char *text = definition[name.size] ? definition + name.size + 1 : NULL;
    Value value = {.number = -1};
    if (!name.size || scan_name(definition) != name.size ||
        !is_word_character(definition[name.size - 1]))
        return stop(a, 0, "%s %s: a name is letters, digits and '_'", flag, definition);
    if (is_string && !text)
        return stop(a, 0, "-S %s: expected NAME=TEXT", definition);
    if (is_string)
        make_string(a, slice_of(text), &value);
    else if (text && !parse_option_number(a, text, &value.number))
        return stop(a, 0, "-D %s: '%s' is not a number; -S defines a string", definition, text);
    Name *interned = parser_intern(&a->parser, name);
    if (interned->binding)
        return stop(a, 0, "%s %s: '%s' is already defined", flag, definition, interned->text);
    define(a, interned, 0, value);
    return true;
}

bool predefine_symbols(Assembler *a)
{
    static const struct {
        const char *name;
        BindingKind kind;
        double number;
    } predefined[] = {
        {"PI", BINDING_VALUE, M_PI}, {"TRUE", BINDING_VALUE, -1}, {"FALSE", BINDING_VALUE, 0},
        {"P%", BINDING_HERE, 0},     {"CPU", BINDING_CPU, 0},     {"TIME$", BINDING_TIME, 0},
    };
    for (size_t i = 0; i < COUNT(predefined); i++) {
        Name *name = parser_intern(&a->parser, slice_of(predefined[i].name));
        Value value = {.number = predefined[i].number};
        define(a, name, 0, value)->kind = (uint8_t)predefined[i].kind;
    }
    vec_each (definition, &a->options->numbers)
        define_option(a, *definition, false);
    vec_each (definition, &a->options->strings)
        define_option(a, *definition, true);
    return !a->stopped;
}
