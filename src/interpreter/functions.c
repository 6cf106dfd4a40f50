// BASIC's built-in functions.
#include "interpreter/machine.h"

#include "basic/tokenise.h"

#include <stdio.h>
#include <string.h>

enum { STEPS_PER_REAL_FUNCTION = 40, STEPS_PER_CENTISECOND = 50 };

static Real (*const real_functions[UINT8_MAX + 1])(Real) = {
    [TOKEN_ACS] = real_acs, [TOKEN_ASN] = real_asn, [TOKEN_ATN] = real_atn, [TOKEN_COS] = real_cos,
    [TOKEN_DEG] = real_deg, [TOKEN_EXP] = real_exp, [TOKEN_LN] = real_ln,   [TOKEN_LOG] = real_log,
    [TOKEN_RAD] = real_rad, [TOKEN_SIN] = real_sin, [TOKEN_SQR] = real_sqr, [TOKEN_TAN] = real_tan,
};

static Real real_argument(Machine *m, Value *value)
{
    evaluate_factor(m, value);
    return as_real(m, value);
}

static Slice text_argument(Machine *m, Value *value)
{
    evaluate_factor(m, value);
    return as_text(m, value);
}

// The first of several arguments.
static Slice leading_text(Machine *m, Value *value)
{
    evaluate_any(m, value);
    Slice text = as_text(m, value);
    expect_comma(m);
    return text;
}

// String functions look only at the low byte of a count or position.
static uint8_t last_count(Machine *m)
{
    uint8_t count = (uint8_t)evaluate_integer(m);
    expect_bracket(m);
    return count;
}

static void left_or_right(Machine *m, Value *value, bool right)
{
    Slice text = leading_text(m, value);
    size_t count = last_count(m);
    set_text(m, value, slice_part(text, right && count < text.size ? text.size - count : 0, count));
}

static void middle(Machine *m, Value *value)
{
    Slice text = leading_text(m, value);
    uint8_t start = (uint8_t)evaluate_integer(m);
    uint8_t count = take(m, ',') ? (uint8_t)evaluate_integer(m) : LONGEST_STRING;
    expect_bracket(m);
    set_text(m, value, slice_part(text, start ? start - 1U : 0, count));
}

static int32_t position_in_text(Machine *m, Value *value)
{
    Slice text = leading_text(m, value);
    Value wanted;
    evaluate_any(m, &wanted);
    Slice part = as_text(m, &wanted);
    uint8_t start = take(m, ',') ? (uint8_t)evaluate_integer(m) : 1;
    expect_bracket(m);
    size_t skipped = start ? start - 1U : 0;
    if (skipped > text.size)
        return 0;
    m->steps += text.size / 8;
    const char *found = memmem(text.data + skipped, text.size - skipped, part.data, part.size);
    return found ? (int32_t)(found - text.data) + 1 : 0;
}

static void repeat_text(Machine *m, Value *value)
{
    uint8_t count = (uint8_t)evaluate_integer(m);
    expect_comma(m);
    Value part;
    evaluate_any(m, &part);
    expect_bracket(m);
    Slice text = as_text(m, &part);
    m->steps += count / 2;
    for (set_text(m, value, SLICE("")); count; count--)
        append_text(m, value, text);
}

static void set_character(Machine *m, Value *value, int32_t code)
{
    set_text(m, value, (Slice){&(char){(char)code}, 1});
}

void number_to_text(Machine *m, Value *value, bool hex, uint32_t format)
{
    char text[REAL_LONGEST_TEXT];
    size_t size = hex ? (size_t)snprintf(text, sizeof text, "%X", (unsigned)as_integer(m, value))
                      : real_format(as_real(m, value), format, text);
    m->steps += STEPS_PER_REAL_FUNCTION;
    set_text(m, value, (Slice){text, size});
}

// STR$ follows @% only if its top byte is set.
static void stringify(Machine *m, Value *value)
{
    bool hex = take(m, '~');
    evaluate_factor(m, value);
    uint32_t format = memory_get(m, resident_address('@'), 4);
    number_to_text(m, value, hex, format >> 24 ? format : 0);
}

void text_to_number(Machine *m, Value *value)
{
    uint8_t text[LONGEST_STRING + 1] = {0};
    memcpy(text, value->text, value->length);
    const uint8_t *resume = m->cursor;
    m->cursor = text;
    bool negative = take(m, '-');
    if (!negative)
        take(m, '+');
    uint8_t first = next(m);
    set_integer(value, 0);
    if (is_digit(first) || first == '.')
        take_number(m, value);
    if (negative)
        negate(m, value);
    m->cursor = resume;
}

// Kept apart, so that its buffer is not in the frame of every function call.
__attribute__((noinline)) static void evaluate_text(Machine *m, Value *value)
{
    char room[4 * LONGEST_STRING] = {0};
    Buffer tokens = {m->arena, room, 0, sizeof room};
    basic_tokenise_text(text_argument(m, value), false, &tokens);
    buffer_byte(&tokens, '\r');
    m->steps += 8 * tokens.size;
    const uint8_t *resume = m->cursor;
    m->cursor = (const uint8_t *)tokens.data;
    evaluate_any(m, value);
    m->cursor = resume;
}

// A 33-bit shift register with taps at bits 33 and 20, moved on by 32 bits.
static uint32_t next_random(Machine *m)
{
    for (int i = 0; i < 32; i++)
        m->random = m->random << 1 | ((m->random >> 32 ^ m->random >> 19) & 1);
    m->steps += 4;
    return (uint32_t)m->random;
}

static void random_number(Machine *m, Value *value)
{
    if (*m->cursor != '(') {
        set_integer(value, (int32_t)next_random(m));
        return;
    }
    int32_t range = evaluate_integer_factor(m);
    if (range < 0) {
        m->random = (uint32_t)range;
        set_integer(value, range);
        return;
    }
    uint32_t bits = range ? next_random(m) : (uint32_t)m->random;
    Real fraction = real_from_fraction(__builtin_bswap32(bits));
    if (range > 1)
        set_integer(value, real_scale(range, fraction) + 1);
    else
        set_real(m, value, fraction);
}

static int32_t whole_part(Machine *m, Value *value)
{
    int32_t whole = 0;
    evaluate_factor(m, value);
    if (value->type == TYPE_REAL && real_floor(value->real, &whole))
        return whole;
    return as_integer(m, value);
}

static int32_t integer_function(Machine *m, uint8_t token, Value *value)
{
    switch (token) {
    case TOKEN_TRUE:
        return -1;
    case TOKEN_FALSE:
        return 0;
    case TOKEN_NOT:
        return ~evaluate_integer_factor(m);
    case TOKEN_INT:
        return whole_part(m, value);
    case TOKEN_SGN:
        return real_compare(real_argument(m, value), (Real){0});
    case TOKEN_ASC:
        return text_argument(m, value).size ? (uint8_t)value->text[0] : -1;
    case TOKEN_LEN:
        return (int32_t)text_argument(m, value).size;
    case TOKEN_INSTR:
        return position_in_text(m, value);
    case TOKEN_PAGE:
        return (int32_t)m->page;
    case TOKEN_TO:
        if (*m->cursor != 'P')
            raise_error(m, ERROR_NO_VARIABLE, "expected a value, not the keyword TO");
        m->cursor++;
        return (int32_t)m->top;
    case TOKEN_LOMEM:
        return (int32_t)m->lomem;
    case TOKEN_HIMEM:
        return (int32_t)m->himem;
    case TOKEN_ERR:
        return m->error.number;
    case TOKEN_ERL:
        return (int32_t)m->error.line;
    case TOKEN_COUNT:
    case TOKEN_POS:
        return m->count;
    case TOKEN_TIME:
        return machine_time(m);
    case TOKEN_GET:
        return read_key(m);
    case TOKEN_INKEY: // no key is ever down
        return evaluate_integer_factor(m) < 0 ? 0 : -1;
    case TOKEN_USR:
        return call_machine_code(m, (uint16_t)evaluate_integer_factor(m));
    case TOKEN_OPENIN:
        return open_channel(m, text_argument(m, value), OPEN_READ);
    case TOKEN_OPENOUT:
        return open_channel(m, text_argument(m, value), OPEN_WRITE);
    case TOKEN_OPENUP:
        return open_channel(m, text_argument(m, value), OPEN_UPDATE);
    case TOKEN_BGET:
        return channel_get(m, take_channel(m));
    case TOKEN_PTR:
        return (int32_t)take_channel(m)->pointer;
    case TOKEN_EXT:
        return (int32_t)take_channel(m)->file->contents.size;
    case TOKEN_EOF: {
        const Channel *channel = take_channel(m);
        return channel->pointer >= channel->file->contents.size ? -1 : 0;
    }
    default:
        raise_unsupported(m, token);
    }
}

int32_t machine_time(const Machine *m)
{
    return (int32_t)((uint32_t)(m->steps / STEPS_PER_CENTISECOND) + m->time_offset);
}

void evaluate_function(Machine *m, uint8_t token, Value *value)
{
    if (real_functions[token]) {
        set_real(m, value, real_functions[token](real_argument(m, value)));
        m->steps += STEPS_PER_REAL_FUNCTION;
        return;
    }
    switch (token) {
    case TOKEN_FN:
        call_routine(m, value);
        break;
    case TOKEN_ABS:
        if (real_argument(m, value).negative)
            negate(m, value);
        break;
    case TOKEN_PI:
        set_real(m, value, real_pi());
        break;
    case TOKEN_RND:
        random_number(m, value);
        break;
    case TOKEN_VAL:
        text_argument(m, value);
        text_to_number(m, value);
        break;
    case TOKEN_EVAL:
        evaluate_text(m, value);
        break;
    case TOKEN_CHR:
        set_character(m, value, evaluate_integer_factor(m));
        break;
    case TOKEN_GET_STRING:
        set_character(m, value, read_key(m));
        break;
    case TOKEN_INKEY_STRING:
        evaluate_integer_factor(m);
        set_text(m, value, SLICE(""));
        break;
    case TOKEN_LEFT:
    case TOKEN_RIGHT:
        left_or_right(m, value, token == TOKEN_RIGHT);
        break;
    case TOKEN_MID:
        middle(m, value);
        break;
    case TOKEN_STR:
        stringify(m, value);
        break;
    case TOKEN_STRING:
        repeat_text(m, value);
        break;
    default:
        set_integer(value, integer_function(m, token, value));
    }
}
