// Expressions: operands, binary operators and conversions.
#include "dialect/assembler.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { DEEPEST_EVAL = 64, LONGEST_STRING = 16 << 20 };

bool fail_as_integer(Assembler *a, Position at, bool is_string, double number)
{
    return is_string ? fail(a, at, "expected a number, not a string")
                     : fail(a, at, "%.10g does not fit in a 32-bit integer", number);
}

bool to_range(Assembler *a, Position at, Value value, const char *what, uint32_t highest,
              uint32_t *integer)
{
    int32_t converted = 0;
    if (!to_integer(a, at, value, &converted))
        return false;
    *integer = (uint32_t)converted;
    if (converted < 0)
        return fail(a, at, "%s cannot be negative, and this is %d", what, converted);
    if (*integer > highest)
        return fail(a, at, "%s can be at most &%X, and this is &%X", what, highest, *integer);
    return true;
}

Evaluation make_string(Assembler *a, Slice text, Value *value)
{
    Slice *string = NEW(a->arena, Slice);
    *string = (Slice){slice_string(a->arena, text), text.size};
    *value = (Value){.string = string};
    spend(a, 8 + text.size / 4);
    return a->stopped ? VALUE_FAILED : VALUE_KNOWN;
}

static double truth(OpKind kind, bool less, bool equal, bool greater)
{
    switch (kind) {
    case OP_EQUAL:
        return -(int)equal;
    case OP_NOT_EQUAL:
        return -(int)!equal;
    case OP_LESS:
        return -(int)less;
    case OP_LESS_OR_EQUAL:
        return -(int)(less || equal);
    case OP_GREATER:
        return -(int)greater;
    default:
        return -(int)(greater || equal);
    }
}

static bool combine_strings(Assembler *a, const Op *op, Value *left, Value right)
{
    if (!left->string || !right.string)
        return fail(a, op->position, "a string and a number cannot be combined");
    Slice x = *left->string;
    Slice y = *right.string;
    if (op->kind == OP_ADD) {
        if (x.size + y.size > LONGEST_STRING)
            return stop(a, op->position, "a string can hold at most %d MiB", LONGEST_STRING >> 20);
        Buffer joined = buffer_new(a->arena);
        buffer_reserve(&joined, x.size + y.size);
        buffer_add(&joined, x);
        buffer_add(&joined, y);
        return make_string(a, buffer_slice(&joined), left) == VALUE_KNOWN;
    }
    if (op->kind < OP_EQUAL || op->kind > OP_GREATER_OR_EQUAL)
        return fail(a, op->position, "this operator needs numbers, not strings");
    spend(a, MIN(x.size, y.size) / 64);
    int order = memcmp(x.data, y.data, MIN(x.size, y.size));
    order = order ? order : (x.size > y.size) - (x.size < y.size);
    *left = (Value){.number = truth(op->kind, order<0, order == 0, order> 0)};
    return true;
}

// A negative count shifts right, keeping the sign. A count beyond 31 gives 0 either way.
static int32_t shift_left(int32_t value, int64_t count)
{
    if (count > 31 || count < -31)
        return 0;
    return count >= 0 ? (int32_t)((uint32_t)value << count) : value >> -count;
}

static bool combine_integers(Assembler *a, const Op *op, Value *left, const Value *right)
{
    int32_t x = 0;
    int32_t y = 0;
    if (!to_integer(a, op->position, *left, &x) || !to_integer(a, op->position, *right, &y))
        return false;
    switch (op->kind) {
    case OP_DIV:
    case OP_MOD:
        if (y == 0)
            return fail(a, op->position, "division by zero");
        if (x == INT32_MIN && y == -1)
            return fail(a, op->position, "this division overflows a 32-bit integer");
        x = op->kind == OP_DIV ? x / y : x % y;
        break;
    case OP_SHIFT_LEFT:
        x = shift_left(x, y);
        break;
    case OP_SHIFT_RIGHT:
        x = shift_left(x, -(int64_t)y);
        break;
    case OP_AND:
        x &= y;
        break;
    case OP_OR:
        x |= y;
        break;
    default:
        x ^= y;
    }
    left->number = x;
    return true;
}

// The operations that cannot fail.
static inline double calculate(OpKind kind, double x, double y)
{
    switch (kind) {
    case OP_ADD:
        return x + y;
    case OP_SUBTRACT:
        return x - y;
    case OP_MULTIPLY:
        return x * y;
    default:
        return truth(kind, x<y, x == y, x> y);
    }
}

static bool combine(Assembler *a, const Op *op, Value *left, const Value *right)
{
    if (left->string || right->string)
        return combine_strings(a, op, left, *right);
    if (op->kind >= OP_DIV)
        return combine_integers(a, op, left, right);
    double x = left->number;
    double y = right->number;
    if (op->kind == OP_POWER) {
        errno = 0;
        left->number = pow(x, y);
        return !errno || fail(a, op->position, "%.10g to the power %.10g is out of range", x, y);
    }
    if (op->kind == OP_DIVIDE && y == 0)
        return fail(a, op->position, "division by zero");
    left->number = op->kind == OP_DIVIDE ? x / y : calculate(op->kind, x, y);
    return true;
}

static Evaluation load_address(Assembler *a, Value *value)
{
    *value = (Value){.number = a->address, .term = a->symbolic ? term_for_address(a) : NULL};
    a->read_address = true;
    return VALUE_KNOWN;
}

static Evaluation load_name(Assembler *a, const Op *op, Value *value)
{
    const Binding *binding = op->name->binding;
    a->impure |= !binding || binding->kind != BINDING_VALUE;
    if (!binding) {
        if (!a->final_pass && !a->forward_is_error)
            return VALUE_UNKNOWN;
        report_undefined(a, op);
        return VALUE_FAILED;
    }
    switch (binding->kind) {
    case BINDING_VALUE:
        *value = binding->value;
        if (a->symbolic)
            value->term = term_for_binding(a, binding, *value);
        return VALUE_KNOWN;
    case BINDING_HERE:
        return load_address(a, value);
    case BINDING_CPU:
        *value = (Value){.number = a->parser.cpu};
        return VALUE_KNOWN;
    case BINDING_TIME:
        return time_as_text(a, op->position, "%a,%d %b %Y.%H:%M:%S", value);
    default:
        return VALUE_FAILED;
    }
}

static Evaluation load(Assembler *a, const Op *op, Value *value)
{
    if (op->kind == OP_NAME)
        return load_name(a, op, value);
    if (op->kind == OP_HERE)
        return load_address(a, value);
    *value = op->kind == OP_NUMBER ? (Value){.number = op->number} : (Value){.string = op->string};
    return VALUE_KNOWN;
}

// Replaces the operands, which end at `*top`, by the result.
static Evaluation apply(Assembler *a, const Op *op, Value **top)
{
    size_t count = op->kind == OP_CALL ? strlen(op->function->parameters) : 2;
    Value *operands = *top - count;
    Value before[2];
    if (a->symbolic)
        memcpy(before, operands, MIN(count, COUNT(before)) * sizeof(Value));
    *top = operands + 1;

    Evaluation result = VALUE_KNOWN;
    if (op->kind == OP_CALL) {
        size_t outer_top = a->stack_top;
        a->stack_top = (size_t)(*top - a->stack);
        result = function_call(a, op, operands);
        a->stack_top = outer_top;
    } else if (!combine(a, op, operands, operands + 1)) {
        result = VALUE_FAILED;
    }
    if (a->symbolic && result == VALUE_KNOWN)
        operands->term = term_for_result(a, op, before, *operands);
    return result;
}

// Takes the commonest operations, on plain numbers, in the fewest steps. False leaves the rest.
static inline bool apply_quickly(const Op *op, Value **top, const Value *limit)
{
    Value *next = *top;
    if (op->kind == OP_NUMBER || op->kind == OP_NAME) {
        const Binding *binding = op->kind == OP_NAME ? op->name->binding : NULL;
        if (next == limit || (op->kind == OP_NAME && (!binding || binding->kind != BINDING_VALUE)))
            return false;
        next->number = binding ? binding->value.number : op->number;
        next->string = binding ? binding->value.string : NULL;
        next->term = NULL;
        ++*top;
        return true;
    }
    if (op->kind < OP_MULTIPLY || op->kind > OP_GREATER_OR_EQUAL || next[-1].string ||
        next[-2].string)
        return false;
    next[-2].number = calculate(op->kind, next[-2].number, next[-1].number);
    --*top;
    return true;
}

// The expression is abandoned at its first unknown name, so a later RND is not called.
Evaluation evaluate(Assembler *a, const Op **cursor, Value *value)
{
    const Op *op = *cursor;
    Value *bottom = a->stack + a->stack_top;
    const Value *limit = a->stack + VALUE_STACK_SIZE;
    Value *top = bottom;
    Evaluation result = VALUE_KNOWN;
    do {
        if (result != VALUE_KNOWN || (!a->symbolic && apply_quickly(op, &top, limit)))
            continue;
        if (op->kind >= OP_POWER) {
            result = apply(a, op, &top);
        } else if (top < limit) {
            result = load(a, op, top++);
        } else {
            fail(a, op->position, "the expression nests too deeply");
            result = VALUE_FAILED;
        }
    } while (!op++->last);
    spend(a, (size_t)(op - *cursor));
    *cursor = op;
    // Field by field: a wider copy would have to wait for the narrow stores just made.
    bool known = result == VALUE_KNOWN;
    value->number = known ? bottom->number : 0;
    value->string = known ? bottom->string : NULL;
    value->term = known ? bottom->term : NULL;
    return result;
}

Evaluation evaluate_text(Assembler *a, Position at, Slice text, Value *value)
{
    if (a->eval_depth == DEEPEST_EVAL) {
        stop(a, at, "EVAL nests more than %d deep", DEEPEST_EVAL);
        return VALUE_FAILED;
    }
    Parser *parser = &a->parser;
    parser_start(parser, text.data, at, true);
    if (!parse_expression(parser) ||
        !(scan_at_statement_end(parser->cursor) || parser_expected(parser, "an operator"))) {
        fail(a, at, "in EVAL(\"%.*s\"): %s", SLICE_ARGS(slice_part(text, 0, 80)), parser->error);
        return VALUE_FAILED;
    }
    const Op *ops = parser_finish(parser);
    spend(a, 8 + text.size);
    a->eval_depth++;
    Evaluation result = a->stopped ? VALUE_FAILED : evaluate(a, &ops, value);
    a->eval_depth--;
    return result;
}

bool require_value(Assembler *a, const Op **cursor, Value *value)
{
    a->forward_is_error = true;
    Evaluation result = evaluate(a, cursor, value);
    a->forward_is_error = false;
    return result == VALUE_KNOWN;
}

bool require_number(Assembler *a, const Op **cursor, double *number)
{
    Position at = (*cursor)->position;
    Value value;
    if (!require_value(a, cursor, &value))
        return false;
    *number = value.number;
    return !value.string || fail(a, at, "expected a number, not a string");
}

bool require_string(Assembler *a, const Op **cursor, Slice *string)
{
    Position at = (*cursor)->position;
    Value value;
    if (!require_value(a, cursor, &value))
        return false;
    *string = value.string ? *value.string : SLICE("");
    return value.string || fail(a, at, "expected a string, not a number");
}

bool require_integer(Assembler *a, const Op **cursor, int32_t *integer)
{
    Position at = (*cursor)->position;
    Value value;
    return require_value(a, cursor, &value) && to_integer(a, at, value, integer);
}

bool require_in_range(Assembler *a, const Op **cursor, const char *what, uint32_t highest,
                      uint32_t *integer)
{
    Position at = (*cursor)->position;
    Value value;
    return require_value(a, cursor, &value) && to_range(a, at, value, what, highest, integer);
}
