// Describes a value in terms of symbols, as far as integer arithmetic can. Anything else, such as a
// fraction or a sine, stays the plain number that it came to.
#include "dialect/assembler.h"

#include <math.h>

enum { LARGEST_TERM = 64 };

static bool is_plain_integer(Value value)
{
    return !value.string && value.number == floor(value.number) && fabs(value.number) <= INT32_MAX;
}

static Term *new_term(Assembler *a, TermKind kind, double value)
{
    Term *term = NEW(a->arena, Term);
    *term = (Term){.kind = kind, .value = (int32_t)value};
    return term;
}

const Term *term_for_binding(Assembler *a, const Binding *binding, Value value)
{
    if (!binding->symbol || !is_plain_integer(value))
        return value.term;
    Term *term = new_term(a, TERM_SYMBOL, value.number);
    term->symbol = binding->symbol;
    return term;
}

const Term *term_for_address(Assembler *a)
{
    Term *term = new_term(a, TERM_HERE, a->address);
    term->statement = (uint32_t)a->program->statements.count;
    return term;
}

static const Term *operand_term(Assembler *a, Value value)
{
    return value.term ? value.term : new_term(a, TERM_NUMBER, value.number);
}

// TERM_NUMBER if the operation has no counterpart.
static TermKind kind_of(const Op *op, const Value *operands)
{
    if (op->kind == OP_CALL) {
        const char *name = op->function->name;
        return text_equal(name, "LO") ? TERM_LOW : text_equal(name, "HI") ? TERM_HIGH : TERM_NUMBER;
    }
    static const TermKind kinds[OP_CALL] = {
        [OP_ADD] = TERM_ADD,
        [OP_SUBTRACT] = TERM_SUBTRACT,
        [OP_MULTIPLY] = TERM_MULTIPLY,
        [OP_DIVIDE] = TERM_DIVIDE,
        [OP_DIV] = TERM_DIVIDE,
        [OP_MOD] = TERM_MODULO,
        [OP_AND] = TERM_AND,
        [OP_OR] = TERM_OR,
        [OP_EOR] = TERM_EOR,
        [OP_SHIFT_LEFT] = TERM_SHIFT_LEFT,
        [OP_SHIFT_RIGHT] = TERM_SHIFT_RIGHT,
    };
    TermKind kind = kinds[op->kind];
    if (!is_plain_integer(operands[1]))
        return TERM_NUMBER;
    // Assemblers disagree on these once an operand is negative or a shift leaves 32 bits.
    bool shifts = kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT;
    if (kind >= TERM_DIVIDE && (operands[0].number < 0 || operands[1].number < 0))
        return TERM_NUMBER;
    if (shifts && (operands[1].number > 15 || operands[0].number > UINT16_MAX))
        return TERM_NUMBER;
    return kind;
}

// A quotient keeps its term even if it is a fraction, which whatever takes it as an integer will
// cut down just as an integer division does.
const Term *term_for_result(Assembler *a, const Op *op, const Value *operands, Value result)
{
    bool binary = op->kind != OP_CALL;
    if (!is_plain_integer(operands[0]) || !(is_plain_integer(result) || op->kind == OP_DIVIDE) ||
        !(operands[0].term || (binary && operands[1].term)))
        return NULL;
    TermKind kind = kind_of(op, operands);
    if (kind == TERM_NUMBER)
        return NULL;
    Term *term = new_term(a, kind, result.number);
    term->left = operand_term(a, operands[0]);
    term->right = binary ? operand_term(a, operands[1]) : NULL;
    term->size = 1 + term->left->size + (binary ? term->right->size : 0);
    return term->size > LARGEST_TERM ? NULL : term;
}
