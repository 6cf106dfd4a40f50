#include "dialect/functions.h"
#include "dialect/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_STATEMENT = 1000000 };

void parser_start(Parser *parser, const char *text, Position base, bool from_value)
{
    parser->start = parser->cursor = text;
    parser->base = base;
    parser->from_value = from_value;
    parser->ops.count = parser->depth = 0;
    parser->has_effects = false;
    parser->error = parser->warning = NULL;
}

Name *parser_intern(Parser *parser, Slice text)
{
    TableEntry *entry = table_entry(parser->arena, &parser->names, text);
    if (!entry->value) {
        Name *name = NEW(parser->arena, Name);
        // The copy lies beside the Name, where the next lookup finds both in one cache line.
        entry->key.data = name->text = slice_string(parser->arena, text);
        entry->value = name;
    }
    return entry->value;
}

static Position position_of(const Parser *parser, const char *at)
{
    return parser->base + (parser->from_value ? 0 : (Position)(at - parser->start));
}

bool parser_fail(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    parser->error = text_vformat(parser->arena, format, arguments);
    va_end(arguments);
    parser->error_position = position_of(parser, parser->cursor);
    return false;
}

bool parser_expected(Parser *parser, const char *what)
{
    if (scan_at_statement_end(parser->cursor))
        return parser_fail(parser, "expected %s", what);
    const char *found = parser->cursor = scan_spaces(parser->cursor);
    if (*found < ' ' || *found > '~')
        return parser_fail(parser, "expected %s, found the byte &%02X, which is not ASCII text",
                           what, (uint8_t)*found);
    return parser_fail(parser, "expected %s, found '%.*s'", what,
                       (int)MAX(scan_name(found), (size_t)1), found);
}

bool parser_accept(Parser *parser, char wanted)
{
    const char *next = scan_spaces(parser->cursor);
    if (upper_case(*next) != wanted)
        return false;
    parser->cursor = next + 1;
    return true;
}

Op *parser_add(Parser *parser, OpKind kind, const char *at)
{
    vec_push(parser->arena, &parser->ops,
             (Op){.kind = (uint8_t)kind, .position = position_of(parser, at)});
    return vec_last(&parser->ops);
}

const Op *parser_finish(Parser *parser)
{
    if (!parser->ops.count)
        return NULL;
    return arena_copy(parser->arena, parser->ops.items, parser->ops.count * sizeof(Op));
}

static bool is_digit_in(char c, int base)
{
    return (unsigned)hex_digit(c) < (unsigned)base;
}

// digits = digit { ["_"] digit }
static double take_digits(Parser *parser, int base)
{
    double value = 0;
    const char *c = parser->cursor;
    for (; is_digit_in(*c, base); c += c[1] == '_' && is_digit_in(c[2], base) ? 2 : 1)
        value = value * base + hex_digit(*c);
    parser->cursor = c;
    return value;
}

// decimal = (digits ["." [digits]] | "." digits) ["E" [sign] digits]
static double take_decimal(Parser *parser)
{
    const char *start = parser->cursor;
    double whole = take_digits(parser, 10);
    const char *whole_end = parser->cursor;
    if (*parser->cursor == '.') {
        parser->cursor++;
        take_digits(parser, 10);
    }
    const char *c = parser->cursor;
    if (upper_case(*c) == 'E') {
        c += 1 + (c[1] == '-' || c[1] == '+');
        if (is_digit(*c)) {
            parser->cursor = c;
            take_digits(parser, 10);
        }
    }
    if (parser->cursor == whole_end && whole < 1e15)
        return whole;
    Buffer plain = buffer_new(parser->arena);
    for (c = start; c < parser->cursor; c++)
        if (*c != '_')
            buffer_byte(&plain, (uint8_t)*c);
    return strtod(buffer_slice(&plain).data, NULL);
}

bool parse_number(Parser *parser, double *number)
{
    const char *start = parser->cursor;
    if (*start == '&' || *start == '$' || *start == '%') {
        int base = *start == '%' ? 2 : 16;
        if (!is_digit_in(*++parser->cursor, base))
            return parser_fail(parser, "expected %s digits after '%c'",
                               base == 2 ? "binary" : "hexadecimal", *start);
        *number = take_digits(parser, base);
        if (*number > UINT32_MAX) {
            parser->cursor = start;
            return parser_fail(parser, "this number has more than 32 bits");
        }
    } else if (is_digit(start[*start == '.'])) {
        *number = take_decimal(parser);
    } else {
        return parser_expected(parser, "a value");
    }
    return *parser->cursor != '_' || parser_fail(parser, "'_' must stand between two digits");
}

// A tab is a space, even between quotes.
static uint8_t quoted_character(char c)
{
    return c == '\t' ? ' ' : (uint8_t)c;
}

static bool parse_string(Parser *parser)
{
    Buffer text = buffer_new(parser->arena);
    const char *c = parser->cursor + 1;
    for (; *c != '"' || c[1] == '"'; c += 1 + (*c == '"')) {
        if (!*c || *c == '\n')
            return parser_fail(parser, "this string has no closing quote");
        buffer_byte(&text, quoted_character(*c));
    }
    Slice value = buffer_slice(&text);
    parser_add(parser, OP_STRING, parser->cursor)->string =
        arena_copy(parser->arena, &value, sizeof value);
    parser->cursor = c + 1;
    return true;
}

static bool parse_character(Parser *parser)
{
    const char *c = parser->cursor;
    if (!c[1] || c[1] == '\n' || c[2] != '\'')
        return parser_fail(parser, "single quotes must hold exactly one ASCII character");
    parser_add(parser, OP_NUMBER, c)->number = quoted_character(c[1]);
    parser->cursor += 3;
    return true;
}

static bool parse_binary(Parser *parser, int weakest);

static bool close_bracket(Parser *parser, char opened)
{
    // BeebAsm lets either bracket close either.
    return parser_accept(parser, ')') || parser_accept(parser, ']') ||
           parser_expected(parser, opened == '[' ? "']'" : "')'");
}

// call = function "(" expression { "," expression } ")"
static bool parse_call(Parser *parser, Slice name)
{
    const Function *function = function_find(name);
    if (!function)
        return parser_fail(parser, "there is no function '%.*s'%s", SLICE_ARGS(name),
                           function_suggest(parser->arena, name));
    parser->cursor += name.size + 1;
    size_t count = strlen(function->parameters);
    for (size_t i = 0; i < count; i++) {
        if (i && !parser_accept(parser, ','))
            return parser_fail(parser, "%s takes %zu values", function->name, count);
        if (!parse_binary(parser, 0))
            return false;
    }
    parser_add(parser, OP_CALL, name.data)->function = function;
    parser->has_effects |= function->has_effects;
    return close_bracket(parser, '(');
}

static bool parse_name(Parser *parser, Slice name)
{
    const char *after = name.data + name.size;
    bool is_hex_string = after[0] == '~' && after[1] == '(';
    if (after[0] == '(' || is_hex_string)
        return parse_call(parser, (Slice){name.data, name.size + is_hex_string});
    Name *interned = parser_intern(parser, name);
    parser_add(parser, OP_NAME, name.data)->name = interned;
    parser->cursor = after;
    return true;
}

static bool parse_operand(Parser *parser);

static bool parse_prefixed(Parser *parser)
{
    const char *at = parser->cursor++;
    char next = *scan_spaces(parser->cursor);
    bool takes_byte = *at == '<' || *at == '>';
    if (takes_byte && (next == '-' || next == '+'))
        parser->warning = "BeebAsm misreads '<' or '>' before a sign; LO() and HI() suit both";
    if (!parse_operand(parser))
        return false;
    Slice name = takes_byte ? slice_of(*at == '<' ? "LO" : "HI") : (Slice){at, 1};
    parser_add(parser, OP_CALL, at)->function = function_find(name);
    return true;
}

// operand = ("-" | "+" | "<" | ">") operand | "(" expression ")" | "[" expression "]"
//         | "*" | number | character | string | name | call
static bool parse_nested_operand(Parser *parser)
{
    const char *at = parser->cursor = scan_spaces(parser->cursor);
    switch (*at) {
    case '-':
    case '+':
    case '<':
    case '>':
        return parse_prefixed(parser);
    case '(':
    case '[':
        parser->cursor++;
        return parse_binary(parser, 0) && close_bracket(parser, *at);
    case '*':
        parser_add(parser, OP_HERE, parser->cursor++);
        return true;
    case '"':
        return parse_string(parser);
    case '\'':
        return parse_character(parser);
    default:
        break;
    }
    size_t name_size = scan_name(at);
    if (name_size)
        return parse_name(parser, (Slice){at, name_size});
    if (*at == '.' && scan_name(at + 1))
        return parser_fail(parser, "a label has a dot only where it is defined");
    return parse_number(parser, &parser_add(parser, OP_NUMBER, at)->number);
}

static bool parse_operand(Parser *parser)
{
    if (parser->depth > DEEPEST_NESTING)
        return parser_fail(parser, "the expression nests more than %d deep", DEEPEST_NESTING);
    if (parser->ops.count > LONGEST_STATEMENT)
        return parser_fail(parser, "the statement has more than %d values and operators",
                           LONGEST_STATEMENT);
    parser->depth++;
    bool parsed = parse_nested_operand(parser);
    parser->depth--;
    return parsed;
}

typedef struct {
    char spelling[4];
    OpKind kind;
    int strength;
} Operator;

// A spelling comes before any that is its prefix.
static const Operator operators[] = {
    {"+", OP_ADD, 4},
    {"-", OP_SUBTRACT, 4},
    {"*", OP_MULTIPLY, 5},
    {"/", OP_DIVIDE, 5},
    {"<<", OP_SHIFT_LEFT, 5},
    {">>", OP_SHIFT_RIGHT, 5},
    {"==", OP_EQUAL, 3},
    {"=", OP_EQUAL, 3},
    {"<>", OP_NOT_EQUAL, 3},
    {"!=", OP_NOT_EQUAL, 3},
    {"<=", OP_LESS_OR_EQUAL, 3},
    {">=", OP_GREATER_OR_EQUAL, 3},
    {"<", OP_LESS, 3},
    {">", OP_GREATER, 3},
    {"AND", OP_AND, 2},
    {"OR", OP_OR, 1},
    {"EOR", OP_EOR, 1},
    {"DIV", OP_DIV, 5},
    {"MOD", OP_MOD, 5},
    {"%", OP_MOD, 5},
    {"^", OP_POWER, 6},
};

static const Operator *find_operator(const char *text)
{
    if (*text == ',' || *text == ')' || scan_at_statement_end(text))
        return NULL;
    for (size_t i = 0; i < COUNT(operators); i++)
        if (scan_word(text, operators[i].spelling))
            return &operators[i];
    return NULL;
}

// expression = operand { operator operand }, where every operator groups from the left
static bool parse_binary(Parser *parser, int weakest)
{
    if (!parse_operand(parser))
        return false;
    for (;;) {
        const char *at = scan_spaces(parser->cursor);
        const Operator *found = find_operator(at);
        if (!found || found->strength < weakest)
            return true;
        parser->cursor = at + strlen(found->spelling);
        if (!parse_binary(parser, found->strength + 1))
            return false;
        parser_add(parser, found->kind, at);
    }
}

bool parse_expression(Parser *parser)
{
    if (!parse_binary(parser, 0))
        return false;
    vec_last(&parser->ops)->last = true;
    return true;
}
