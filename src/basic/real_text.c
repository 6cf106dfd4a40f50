// Decimal conversion. BASIC scales by ten with shifts and adds, and their errors show in the
// digits.
#include "basic/real.h"

#include "basic/wide.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 10, DIGIT_SHIFT = WIDE_BITS - 4, UNITS_EXPONENT = EXPONENT_BIAS + 4 };

typedef enum { STYLE_GENERAL, STYLE_EXPONENT, STYLE_FIXED } Style;

static const Wide one = {1ULL << (WIDE_BITS - 1), EXPONENT_BIAS + 1};
static const Wide five = {5ULL << (WIDE_BITS - 3), EXPONENT_BIAS + 3};

// x * (1 + 2^-shift)
static Wide add_own_part(Wide x, int shift)
{
    x.mantissa += ((x.mantissa >> (shift - 1)) + 1) >> 1;
    return wide_normalise(x);
}

static Wide times_ten(Wide x)
{
    x.exponent += 3;
    return add_own_part(x, 2);
}

static Wide tenth(Wide x)
{
    x.exponent -= 4;
    x = add_own_part(x, 1);
    for (int shift = 4; shift <= 32; shift *= 2)
        x = add_own_part(x, shift);
    return x;
}

static Wide scale_by_tens(Wide x, int tens)
{
    for (int i = abs(tens); i && x.mantissa; i--)
        x = tens > 0 ? times_ten(x) : tenth(x);
    return x;
}

// What follows an E: a sign and up to two digits, all optional.
static const uint8_t *parse_exponent(const uint8_t *text, int *tens)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    int value = 0;
    for (int i = 0; i < 2 && is_digit(*text); i++)
        value = value * 10 + *text++ - '0';
    *tens += negative ? -value : value;
    return text;
}

const uint8_t *real_parse(const uint8_t *text, Numeral *numeral)
{
    const uint64_t full = 0x18ULL << 32;
    uint64_t digits = 0;
    int tens = 0;
    bool has_point = false;
    for (; is_digit(*text) || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
        } else if (digits < full) {
            digits = digits * 10 + *text - '0';
            tens -= has_point;
        } else {
            tens += !has_point;
        }
    }
    if (*text == 'E')
        text = parse_exponent(text + 1, &tens);
    *numeral = (Numeral){has_point || tens || digits > INT32_MAX, (int32_t)digits};
    if (numeral->is_real) {
        Wide whole = wide_normalise((Wide){digits, EXPONENT_BIAS + WIDE_BITS});
        numeral->real = wide_round(scale_by_tens(whole, tens));
    }
    return text;
}

// A number rounded for printing.
typedef struct {
    uint64_t digits; // in fixed point, with the first digit in the top four of forty bits
    int count;
    int tens; // the weight of the first digit
    Style style;
} Decimal;

// A number from 1 to 16 in that fixed point, or more than any digit if it is larger.
static uint64_t to_fixed_point(Wide x)
{
    return x.exponent > UNITS_EXPONENT ? UINT64_MAX : x.mantissa >> (UNITS_EXPONENT - x.exponent);
}

static Decimal round_to_decimal(Wide x, Style style, int wanted)
{
    const Decimal zero = {0, wanted + (style == STYLE_FIXED), 0, style};
    if (!x.mantissa)
        return zero;
    int tens = 0;
    while (x.exponent < one.exponent || to_fixed_point(x) >> DIGIT_SHIFT >= 10) {
        bool small = x.exponent < one.exponent;
        x = small ? times_ten(x) : tenth(x);
        tens += small ? -1 : 1;
    }
    for (;; x = one, tens++) {
        int count = style == STYLE_FIXED ? wanted + tens + 1 : wanted;
        if (count < 0)
            return zero;
        if (count > MOST_DIGITS) {
            count = MOST_DIGITS;
            style = STYLE_GENERAL;
        }
        uint64_t digits = to_fixed_point(wide_add(x, scale_by_tens(five, -count)));
        if (digits >> DIGIT_SHIFT < 10)
            return count ? (Decimal){digits, count, tens, style} : zero;
    }
}

// Writes the digits, and takes from `tens` as much as the point's place shows.
static char *write_digits(char *out, Decimal *decimal)
{
    int before_point = 1;
    if (decimal->style != STYLE_EXPONENT && decimal->tens >= 0 && decimal->tens < decimal->count) {
        before_point += decimal->tens;
        decimal->tens = 0;
    } else if (decimal->style != STYLE_EXPONENT && decimal->tens < 0 &&
               (decimal->style == STYLE_FIXED || decimal->tens == -1)) {
        *out++ = '0';
        *out++ = '.';
        while (++decimal->tens)
            *out++ = '0';
        before_point = 0;
    }
    uint64_t digits = decimal->digits;
    for (int i = 1; i <= decimal->count; i++) {
        *out++ = (char)('0' + (digits >> DIGIT_SHIFT));
        digits = digits % (1ULL << DIGIT_SHIFT) * 10;
        if (i == before_point)
            *out++ = '.';
    }
    return out;
}

size_t real_format(Real x, uint32_t format, char text[REAL_LONGEST_TEXT])
{
    uint8_t style = (uint8_t)(format >> 16);
    uint8_t wanted = (uint8_t)(format >> 8);
    if (style > STYLE_FIXED)
        style = STYLE_GENERAL;
    if (wanted > MOST_DIGITS || (!wanted && style != STYLE_FIXED))
        wanted = MOST_DIGITS;

    char *out = text;
    if (x.negative)
        *out++ = '-';
    x.negative = false;
    Decimal decimal = round_to_decimal(widen(x), style, wanted);
    out = write_digits(out, &decimal);
    if (decimal.style == STYLE_GENERAL) {
        while (out[-1] == '0')
            out--;
        out -= out[-1] == '.';
    }
    if (decimal.tens || decimal.style == STYLE_EXPONENT)
        out += snprintf(out, sizeof "E-99", "E%-*d", decimal.style == STYLE_GENERAL ? 0 : 3,
                        decimal.tens % 100);
    return (size_t)(out - text);
}
