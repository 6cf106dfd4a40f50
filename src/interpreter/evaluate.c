// Expressions, which are evaluated as they are read.
#include "interpreter/machine.h"

#include <string.h>

typedef enum {
    BINDS_NOT,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
} Binding;

static const uint8_t bindings[UINT8_MAX + 1] = {
    [TOKEN_OR] = BINDS_OR,    [TOKEN_EOR] = BINDS_OR,      [TOKEN_AND] = BINDS_AND,
    ['<'] = BINDS_COMPARISON, ['='] = BINDS_COMPARISON,    ['>'] = BINDS_COMPARISON,
    ['+'] = BINDS_SUM,        ['-'] = BINDS_SUM,           ['*'] = BINDS_PRODUCT,
    ['/'] = BINDS_PRODUCT,    [TOKEN_DIV] = BINDS_PRODUCT, [TOKEN_MOD] = BINDS_PRODUCT,
    ['^'] = BINDS_POWER,
};

// The outcomes that make a comparison true.
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

void set_real(Machine *m, Value *value, Real real)
{
    static const struct {
        ErrorNumber number;
        const char *detail;
    } errors[] = {
        [REAL_TOO_BIG] = {ERROR_TOO_BIG, "numbers stop at 1.7E38"},
        [REAL_DIVISION_BY_ZERO] = {ERROR_DIVISION, "the divisor is 0"},
        [REAL_NEGATIVE_ROOT] = {ERROR_ROOT, "the result is not a real number"},
        [REAL_LOG_RANGE] = {ERROR_LOG_RANGE, "the number must be above 0"},
        [REAL_ACCURACY_LOST] = {ERROR_ACCURACY, "the angle is too large"},
        [REAL_EXP_RANGE] = {ERROR_EXP_RANGE, "numbers stop at 1.7E38"},
    };
    if (real.fault)
        raise_error(m, errors[real.fault].number, "%s", errors[real.fault].detail);
    value->type = TYPE_REAL;
    value->real = real;
}

void append_text(Machine *m, Value *value, Slice text)
{
    if (value->length + text.size > LONGEST_STRING)
        raise_error(m, ERROR_LONG_STRING, "a string has at most %d characters", LONGEST_STRING);
    memmove(value->text + value->length, text.data, text.size);
    value->length = (uint8_t)(value->length + text.size);
}

void set_text(Machine *m, Value *value, Slice text)
{
    value->type = TYPE_STRING;
    value->length = 0;
    append_text(m, value, text);
}

Real as_real(Machine *m, const Value *value)
{
    if (value->type == TYPE_STRING)
        raise_error(m, ERROR_TYPE, "expected a number, not a string");
    return value->type == TYPE_REAL ? value->real : real_from_integer(value->integer);
}

int32_t as_integer(Machine *m, const Value *value)
{
    if (value->type == TYPE_INTEGER)
        return value->integer;
    int32_t integer = 0;
    if (!real_truncate(as_real(m, value), &integer))
        raise_error(m, ERROR_TOO_BIG, "an integer has 32 bits");
    return integer;
}

Slice as_text(Machine *m, const Value *value)
{
    if (value->type != TYPE_STRING)
        raise_error(m, ERROR_TYPE, "expected a string, not a number");
    return text_of(value);
}

void negate(Machine *m, Value *value)
{
    if (value->type == TYPE_INTEGER)
        value->integer = (int32_t)(0U - (uint32_t)value->integer);
    else
        value->real = real_negate(as_real(m, value));
}

void take_number(Machine *m, Value *value)
{
    Numeral numeral;
    const uint8_t *start = m->cursor;
    m->cursor = real_parse(start, &numeral);
    size_t size = (size_t)(m->cursor - start);
    m->steps += size / 4;
    set_integer(value, numeral.integer);
    if (numeral.is_real) {
        m->steps += memchr(start, 'E', size) ? 100 + size : size;
        set_real(m, value, numeral.real);
    }
}

static void take_hex(Machine *m, Value *value)
{
    const uint8_t *start = m->cursor;
    uint32_t number = 0;
    for (; *m->cursor <= 'F' && hex_digit((char)*m->cursor) >= 0; m->cursor++)
        number = number << 4 | (uint32_t)hex_digit((char)*m->cursor);
    if (m->cursor == start)
        raise_expecting(m, ERROR_BAD_HEX, "digits or capitals A to F");
    set_integer(value, (int32_t)number);
}

// After the opening quote. Two quotes together stand for one.
static void take_string(Machine *m, Value *value)
{
    set_text(m, value, SLICE(""));
    for (bool more = true; more;) {
        const uint8_t *start = m->cursor;
        for (; *m->cursor != '"'; m->cursor++)
            if (*m->cursor == '\r')
                raise_expecting(m, ERROR_MISSING_QUOTE, "a closing quote");
        more = m->cursor[1] == '"';
        append_text(m, value, (Slice){(const char *)start, (size_t)(m->cursor - start) + more});
        m->cursor += 1 + more;
    }
    m->steps += value->length / 8;
}

void take_item(Machine *m, Value *value)
{
    if (take(m, '"')) {
        take_string(m, value);
        return;
    }
    const uint8_t *start = m->cursor;
    while (*m->cursor != ',' && *m->cursor != '\r')
        m->cursor++;
    set_text(m, value, (Slice){(const char *)start, (size_t)(m->cursor - start)});
}

static void take_variable(Machine *m, Value *value)
{
    const uint8_t *start = m->cursor;
    Place place = {0};
    Lookup lookup = take_place(m, &place);
    if (lookup == NAME_FOUND)
        fetch(m, place, value);
    else if (lookup == NAME_ABSENT)
        raise_expecting(m, ERROR_NO_VARIABLE, "a value");
    else if (m->opt & OPT_ERRORS || place.kind == PLACE_STRING)
        raise_undefined(m, (Slice){(const char *)start, (size_t)(m->cursor - start)});
    else
        set_integer(value, (int32_t)memory_get(m, resident_address('P'), 2));
}

void evaluate_factor(Machine *m, Value *value)
{
    nest(m);
    m->steps++;
    uint8_t c = next(m);
    if (is_digit(c) || c == '.') {
        take_number(m, value);
    } else if (c >= TOKEN_OPENIN && c <= TOKEN_EOF) {
        m->cursor++;
        evaluate_function(m, c, value);
    } else if (take(m, '&')) {
        take_hex(m, value);
    } else if (take(m, '"')) {
        take_string(m, value);
    } else if (take(m, '(')) {
        evaluate_any(m, value);
        expect_bracket(m);
    } else if (take(m, '-') || take(m, '+')) {
        evaluate_factor(m, value);
        if (c == '-')
            negate(m, value);
    } else {
        take_variable(m, value);
    }
    m->nesting--;
}

static unsigned take_comparison(Machine *m, uint8_t first)
{
    unsigned outcomes = first == '<' ? LESS : first == '=' ? EQUAL : GREATER;
    uint8_t second = *m->cursor;
    if (first == '=' || (second != '=' && (first != '<' || second != '>')))
        return outcomes;
    m->cursor++;
    return outcomes | (second == '=' ? EQUAL : GREATER);
}

static unsigned compare(Machine *m, const Value *left, const Value *right)
{
    int order = 0;
    if (left->type == TYPE_STRING) {
        Slice other = as_text(m, right);
        order = memcmp(left->text, other.data, MIN(left->length, other.size));
        order = order ? order : left->length - right->length;
    } else if (left->type == TYPE_INTEGER && right->type == TYPE_INTEGER) {
        order = (left->integer > right->integer) - (left->integer < right->integer);
    } else {
        order = real_compare(as_real(m, left), as_real(m, right));
    }
    return order < 0 ? LESS : order ? GREATER : EQUAL;
}

static bool is_short(const Value *value)
{
    return value->type == TYPE_INTEGER && value->integer >= INT16_MIN &&
           value->integer <= INT16_MAX;
}

// Only 16-bit factors give an integer. Which factor is the multiplier shows in a real's last bit.
static void multiply(Machine *m, Value *left, const Value *right)
{
    if (is_short(left) && is_short(right))
        left->integer *= right->integer;
    else if (is_short(left))
        set_real(m, left, real_multiply(as_real(m, right), as_real(m, left)));
    else
        set_real(m, left, real_multiply(as_real(m, left), as_real(m, right)));
}

static void add(Machine *m, Value *left, const Value *right, bool subtract)
{
    if (left->type == TYPE_INTEGER && right->type == TYPE_INTEGER) {
        uint32_t addend = (uint32_t)right->integer;
        left->integer = (int32_t)((uint32_t)left->integer + (subtract ? -addend : addend));
    } else if (left->type == TYPE_STRING && !subtract) {
        append_text(m, left, as_text(m, right));
    } else {
        Real a = as_real(m, left);
        set_real(m, left, (subtract ? real_subtract : real_add)(a, as_real(m, right)));
    }
}

static int32_t combine_integers(Machine *m, uint8_t sign, int64_t a, int64_t b)
{
    if (sign == TOKEN_DIV || sign == TOKEN_MOD) {
        if (!b)
            raise_error(m, ERROR_DIVISION, "the divisor is 0");
        if (a == INT32_MIN) // BASIC divides only the low 31 bits of the dividend's size
            return 0;
        return (int32_t)(sign == TOKEN_DIV ? a / b : a % b);
    }
    return (int32_t)(sign == TOKEN_AND ? a & b : sign == TOKEN_OR ? a | b : a ^ b);
}

static void combine(Machine *m, uint8_t sign, Value *left, const Value *right)
{
    if (sign == '+' || sign == '-') {
        add(m, left, right, sign == '-');
    } else if (sign == '*') {
        multiply(m, left, right);
        m->steps++;
    } else if (sign == '/') {
        set_real(m, left, real_divide(as_real(m, left), as_real(m, right)));
    } else if (sign == '^') {
        set_real(m, left, real_power(as_real(m, left), as_real(m, right)));
        m->steps += 100;
    } else {
        set_integer(left, combine_integers(m, sign, as_integer(m, left), as_integer(m, right)));
    }
}

// BASIC finds fault with a left operand before it evaluates the right, which may have effects.
static void check_left(Machine *m, uint8_t sign, const Value *left)
{
    if (sign >= TOKEN_AND)
        as_integer(m, left);
    else if (left->type == TYPE_STRING && sign != '+' && bindings[sign] != BINDS_COMPARISON)
        as_real(m, left);
}

// A factor, and every following operator that binds more tightly than `floor`.
static void evaluate_above(Machine *m, Binding floor, Value *value)
{
    evaluate_factor(m, value);
    for (Binding ceiling = BINDS_POWER;;) {
        uint8_t sign = next(m);
        Binding binding = bindings[sign];
        if (binding <= floor || binding > ceiling)
            return;
        m->cursor++;
        unsigned outcomes = binding == BINDS_COMPARISON ? take_comparison(m, sign) : 0;
        check_left(m, sign, value);
        Value right;
        evaluate_above(m, binding, &right);
        if (outcomes)
            set_integer(value, compare(m, value, &right) & outcomes ? -1 : 0);
        else
            combine(m, sign, value, &right);
        // Comparisons do not chain: "IF A=B =C" returns C from a function.
        ceiling = outcomes ? BINDS_AND : binding;
    }
}

void evaluate_any(Machine *m, Value *value)
{
    evaluate_above(m, BINDS_NOT, value);
}

int32_t evaluate_integer(Machine *m)
{
    Value value;
    evaluate_any(m, &value);
    return as_integer(m, &value);
}

int32_t evaluate_integer_factor(Machine *m)
{
    Value value;
    evaluate_factor(m, &value);
    return as_integer(m, &value);
}
