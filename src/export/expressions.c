#include "export/expressions.h"

#include "program/names.h"

#include <math.h>
#include <string.h>

// Beyond this, the definitions of local symbols give way to their values.
enum { DEEPEST_EXPANSION = 8 };

bool expression_is_named(const Symbol *symbol)
{
    return symbol->is_label || (symbol->is_global && symbol->value == floor(symbol->value) &&
                                fabs(symbol->value) <= INT32_MAX);
}

// ca65 keeps these for registers, address sizes and instructions, in either case.
static bool is_reserved(const char *name)
{
    return (!name[1] && strchr("AFSXYZ", upper_case(name[0]))) ||
           (strlen(name) == 3 && isa_find(name, CPU_65C02) != M_NONE);
}

ExportedName *expression_name(Expressions *expressions, const Symbol *symbol)
{
    Arena *arena = expressions->arena;
    uintptr_t address = (uintptr_t)symbol;
    Slice key = {(const char *)&address, sizeof address};
    ExportedName *name = table_get(&expressions->of_symbol, key);
    if (!name) {
        name = NEW(arena, ExportedName);
        name->text = names_portable(
            arena, &expressions->taken,
            text_format(arena, is_reserved(symbol->name) ? "%s_" : "%s", symbol->name));
        table_entry(arena, &expressions->of_symbol, (Slice){slice_string(arena, key), key.size})
            ->value = name;
    }
    return name;
}

static const Term *expand(const Term *term, unsigned *depth)
{
    while (term && term->kind == TERM_SYMBOL && !expression_is_named(term->symbol) &&
           term->symbol->definition && ++*depth < DEEPEST_EXPANSION)
        term = term->symbol->definition;
    return term;
}

static void find_addresses(Expressions *expressions, size_t user, const Term *term, unsigned depth)
{
    term = expand(term, &depth);
    if (!term)
        return;
    if (term->kind == TERM_HERE && term->statement != user)
        expressions->needs_label[term->statement] = true;
    find_addresses(expressions, user, term->left, depth);
    find_addresses(expressions, user, term->right, depth);
}

Expressions expressions_new(Arena *arena, const Program *program)
{
    Expressions expressions = {
        arena, program, .needs_label = NEW_ARRAY(arena, bool, program->statements.count + 1)};
    // Top-level names are the ones to keep unchanged.
    vec_each (symbol, &program->symbols)
        if ((*symbol)->is_global)
            expression_name(&expressions, *symbol);
    vec_each (statement, &program->statements) {
        size_t index = (size_t)(statement - program->statements.items);
        if (statement->kind == PLACED_ASSIGNMENT && expression_is_named(statement->symbol))
            find_addresses(&expressions, index, statement->symbol->definition, 0);
        else if (statement->kind == PLACED_INSTRUCTION || statement->kind == PLACED_NUMBER ||
                 statement->kind == PLACED_ORIGIN)
            find_addresses(&expressions, index, statement->term, 0);
    }
    return expressions;
}

const char *expression_label(const Expressions *expressions, size_t statement)
{
    return text_format(expressions->arena, "lave_here_%zu", statement);
}

static void write_number(Buffer *out, int32_t value)
{
    if (value < 10)
        buffer_format(out, "%d", value);
    else
        buffer_format(out, value <= UINT8_MAX ? "$%02X" : "$%04X", (unsigned)value);
}

static bool is_sum(const Term *term)
{
    return term->kind == TERM_ADD || term->kind == TERM_SUBTRACT;
}

// The two languages rank operators differently, so brackets go wherever there could be doubt.
static void write_term(Expressions *expressions, Buffer *out, size_t user, const Term *term,
                       const Term *parent, unsigned depth)
{
    static const char *const operators[] = {
        [TERM_LOW] = "<",         [TERM_HIGH] = ">",          [TERM_ADD] = "+",
        [TERM_SUBTRACT] = "-",    [TERM_MULTIPLY] = "*",      [TERM_DIVIDE] = "/",
        [TERM_MODULO] = " .mod ", [TERM_AND] = " & ",         [TERM_OR] = " | ",
        [TERM_EOR] = " ^ ",       [TERM_SHIFT_LEFT] = " << ", [TERM_SHIFT_RIGHT] = " >> ",
    };
    bool is_left = parent && parent->left == term;
    term = expand(term, &depth);
    if (term->kind == TERM_SYMBOL && expression_is_named(term->symbol)) {
        const ExportedName *name = expression_name(expressions, term->symbol);
        expressions->refers_forward |= !name->defined;
        buffer_text(out, name->text);
    } else if (term->kind == TERM_HERE) {
        buffer_text(out,
                    term->statement == user ? "*" : expression_label(expressions, term->statement));
    } else if (!term->left) {
        write_number(out, term->value);
    } else if (!term->right) {
        buffer_text(out, parent && !parent->right ? " " : "");
        buffer_text(out, operators[term->kind]);
        write_term(expressions, out, user, term->left, term, depth);
    } else {
        bool bracketed = parent && !(is_left && is_sum(parent) && is_sum(term));
        buffer_text(out, bracketed ? "(" : "");
        write_term(expressions, out, user, term->left, term, depth);
        buffer_text(out, operators[term->kind]);
        write_term(expressions, out, user, term->right, term, depth);
        buffer_text(out, bracketed ? ")" : "");
    }
}

void expression_write(Expressions *expressions, Buffer *out, const Placed *statement,
                      const Term *term, int32_t value)
{
    expressions->refers_forward = false;
    if (term && term->value == value)
        write_term(expressions, out, (size_t)(statement - expressions->program->statements.items),
                   term, NULL, 0);
    else
        write_number(out, value);
}
