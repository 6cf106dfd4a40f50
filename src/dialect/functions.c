#include "dialect/functions.h"

#include "dialect/assembler.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RANDOM_MODULUS = 2147483647, RANDOM_MULTIPLIER = 48271, LONGEST_REPETITION = 65535 };

void write_number(Buffer *out, double number)
{
    if (number == floor(number) && fabs(number) <= UINT32_MAX)
        buffer_format(out, "%lld", (long long)number);
    else
        buffer_format(out, "%g", number);
}

static double negate(double n)
{
    return -n;
}

static double identity(double n)
{
    return n;
}

static double low_byte(double n)
{
    return (int32_t)n & 0xFF;
}

static double high_byte(double n)
{
    return (uint32_t)(int32_t)n >> 8 & 0xFF;
}

static double complement(double n)
{
    return ~(int32_t)n;
}

static double sign(double n)
{
    return (n > 0) - (n < 0);
}

static double radians(double n)
{
    return n * M_PI / 180;
}

static double degrees(double n)
{
    return n * 180 / M_PI;
}

static Evaluation give_number(Value *result, double number)
{
    *result = (Value){.number = number};
    return VALUE_KNOWN;
}

static Evaluation out_of_range(Assembler *a, const Op *call, const char *what, double value)
{
    fail(a, call->position, "%s cannot take %s of %.10g", call->function->name, what, value);
    return VALUE_FAILED;
}

static uint32_t random_step(Assembler *a)
{
    a->random = (uint32_t)((uint64_t)a->random * RANDOM_MULTIPLIER % RANDOM_MODULUS);
    return a->random;
}

void random_seed(Assembler *a, uint32_t seed)
{
    a->random = MAX(seed % RANDOM_MODULUS, 1U);
    for (int i = 0; i < 5; i++)
        random_step(a);
}

static Evaluation random_number(Assembler *a, const Op *call, Value *arguments)
{
    double range = arguments[0].number;
    if (!(range >= 1))
        return out_of_range(a, call, "a range", range);
    a->program->is_volatile |= !a->seeded;
    double fraction = (random_step(a) - 1.0) / (RANDOM_MODULUS - 1.0);
    int32_t whole = 0;
    if (range == 1)
        return give_number(arguments, fraction);
    if (!to_integer(a, call->position, (Value){.number = fraction * range}, &whole))
        return VALUE_FAILED;
    return give_number(arguments, whole);
}

static Evaluation length(Assembler *a, const Op *call, Value *arguments)
{
    (void)a, (void)call;
    return give_number(arguments, (double)arguments[0].string->size);
}

static Evaluation first_character(Assembler *a, const Op *call, Value *arguments)
{
    if (!arguments[0].string->size)
        return out_of_range(a, call, "a string with a length", 0);
    return give_number(arguments, slice_bytes(*arguments[0].string)[0]);
}

static Evaluation leading_number(Assembler *a, const Op *call, Value *arguments)
{
    (void)a, (void)call;
    return give_number(arguments, strtod(arguments[0].string->data, NULL));
}

static Evaluation character(Assembler *a, const Op *call, Value *arguments)
{
    double code = arguments[0].number;
    if (code < 0 || code > UINT8_MAX)
        return out_of_range(a, call, "a code", code);
    return make_string(a, (Slice){&(char){(char)(uint8_t)code}, 1}, arguments);
}

static Evaluation change_case(Assembler *a, const Op *call, Value *arguments)
{
    Slice text = *arguments[0].string;
    char *changed = slice_string(a->arena, text);
    bool upper = call->function->name[0] == 'U';
    for (size_t i = 0; i < text.size; i++)
        if (is_letter(changed[i]))
            changed[i] = (char)(upper_case(changed[i]) | (upper ? 0 : 0x20));
    return make_string(a, (Slice){changed, text.size}, arguments);
}

static Evaluation left_or_right(Assembler *a, const Op *call, Value *arguments)
{
    Slice text = *arguments[0].string;
    double count = arguments[1].number;
    if (count < 0 || count > (double)text.size)
        return out_of_range(a, call, "a length", count);
    size_t first = call->function->name[0] == 'L' ? 0 : text.size - (size_t)count;
    return make_string(a, slice_part(text, first, (size_t)count), arguments);
}

static Evaluation middle(Assembler *a, const Op *call, Value *arguments)
{
    Slice text = *arguments[0].string;
    double first = arguments[1].number;
    double count = arguments[2].number;
    if (first < 1 || first > (double)text.size + 1)
        return out_of_range(a, call, "a start", first);
    if (count < 0)
        return out_of_range(a, call, "a length", count);
    return make_string(a, slice_part(text, (size_t)first - 1, (size_t)count), arguments);
}

static Evaluation repeat(Assembler *a, const Op *call, Value *arguments)
{
    double count = arguments[0].number;
    Slice text = *arguments[1].string;
    if (count < 0 || count * (double)MAX(text.size, (size_t)1) > LONGEST_REPETITION)
        return out_of_range(a, call, "a count", count);
    Buffer repeated = buffer_new(a->arena);
    for (size_t i = 0; text.size && i < (size_t)count; i++)
        buffer_add(&repeated, text);
    return make_string(a, buffer_slice(&repeated), arguments);
}

static Evaluation decimal_text(Assembler *a, const Op *call, Value *arguments)
{
    (void)call;
    Buffer text = buffer_new(a->arena);
    write_number(&text, arguments[0].number);
    return make_string(a, buffer_slice(&text), arguments);
}

// STR$~ gives the digits alone; PRINT's ~ adds '&' and a space.
static Evaluation hex_text(Assembler *a, const Op *call, Value *arguments)
{
    unsigned value = (uint32_t)(int32_t)arguments[0].number;
    const char *text = text_format(a->arena, call->function->name[0] == '~' ? "&%X " : "%X", value);
    make_string(a, slice_of(text), arguments);
    arguments[0].number = value;
    return VALUE_KNOWN;
}

Evaluation time_as_text(Assembler *a, Position at, const char *format, Value *value)
{
    time_t now = (time_t)a->options->time;
    struct tm parts;
    char text[256];
    size_t size = 0;
    a->program->is_volatile = true;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (a->options->time_is_utc ? gmtime_r(&now, &parts) : localtime_r(&now, &parts))
        size = strftime(text, sizeof text, format, &parts);
#pragma GCC diagnostic pop
    if (size)
        return make_string(a, (Slice){text, size}, value);
    fail(a, at, "TIME$ must give from 1 to %zu characters", sizeof text - 1);
    return VALUE_FAILED;
}

static Evaluation formatted_time(Assembler *a, const Op *call, Value *arguments)
{
    return time_as_text(a, call->position, arguments[0].string->data, arguments);
}

static Evaluation eval(Assembler *a, const Op *call, Value *arguments)
{
    return evaluate_text(a, call->position, *arguments[0].string, arguments);
}

// The most used come first.
static const Function functions[] = {
    {"-", "n", .real = negate},
    {"LO", "i", .real = low_byte},
    {"HI", "i", .real = high_byte},
    {"+", "n", .real = identity},
    {"~", "i", .apply = hex_text},
    {"INT", "i", .real = identity},
    {"NOT", "i", .real = complement},
    {"ABS", "n", .real = fabs},
    {"SGN", "n", .real = sign},
    {"SIN", "n", .real = sin},
    {"COS", "n", .real = cos},
    {"TAN", "n", .real = tan},
    {"ASN", "n", .real = asin},
    {"ACS", "n", .real = acos},
    {"ATN", "n", .real = atan},
    {"SQR", "n", .real = sqrt},
    {"EXP", "n", .real = exp},
    {"LN", "n", .real = log},
    {"LOG", "n", .real = log10},
    {"RAD", "n", .real = radians},
    {"DEG", "n", .real = degrees},
    {"RND", "n", .apply = random_number, .has_effects = true},
    {"EVAL", "s", .apply = eval, .has_effects = true},
    {"LEN", "s", .apply = length},
    {"ASC", "s", .apply = first_character},
    {"VAL", "s", .apply = leading_number},
    {"CHR$", "i", .apply = character},
    {"UPPER$", "s", .apply = change_case},
    {"LOWER$", "s", .apply = change_case},
    {"LEFT$", "si", .apply = left_or_right},
    {"RIGHT$", "si", .apply = left_or_right},
    {"MID$", "sii", .apply = middle},
    {"STRING$", "is", .apply = repeat},
    {"STR$", "n", .apply = decimal_text},
    {"STR$~", "i", .apply = hex_text},
    {"TIME$", "s", .apply = formatted_time},
};

const Function *function_find(Slice name)
{
    for (size_t i = 0; i < COUNT(functions); i++)
        if (strlen(functions[i].name) == name.size && scan_word(name.data, functions[i].name))
            return &functions[i];
    return NULL;
}

const char *function_suggest(Arena *arena, Slice name)
{
    Suggestion suggestion = {.word = slice_string(arena, name)};
    for (size_t i = 0; i < COUNT(functions); i++)
        suggestion_offer(&suggestion, functions[i].name);
    return suggestion_text(arena, &suggestion);
}

// Checks each argument's type, and converts those that must be integers.
static bool convert_arguments(Assembler *a, const Op *call, Value *arguments)
{
    for (const char *type = call->function->parameters; *type; type++, arguments++) {
        if ((*type == 's') != (arguments->string != NULL))
            return fail(a, call->position, "%s needs a %s, not a %s", call->function->name,
                        *type == 's' ? "string" : "number", *type == 's' ? "number" : "string");
        int32_t integer = 0;
        if (*type == 'i') {
            if (!to_integer(a, call->position, *arguments, &integer))
                return false;
            arguments->number = integer;
        }
    }
    return true;
}

Evaluation function_call(Assembler *a, const Op *call, Value *arguments)
{
    if (!convert_arguments(a, call, arguments))
        return VALUE_FAILED;
    a->impure |= call->function->has_effects;
    if (call->function->apply)
        return call->function->apply(a, call, arguments);
    errno = 0;
    double result = call->function->real(arguments[0].number);
    if (errno)
        return out_of_range(a, call, "a value", arguments[0].number);
    return give_number(arguments, result);
}
