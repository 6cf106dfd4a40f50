// BBC BASIC II's five-byte real numbers. Every operation rounds as BASIC does, which is not always
// to the nearest: tables that a program computes depend on the last bit.
#pragma once

#include "base/text.h"

enum { REAL_SIZE = 5, REAL_LONGEST_TEXT = 64 };

typedef enum {
    REAL_OK,
    REAL_TOO_BIG,
    REAL_DIVISION_BY_ZERO,
    REAL_NEGATIVE_ROOT,
    REAL_LOG_RANGE,
    REAL_ACCURACY_LOST,
    REAL_EXP_RANGE,
} RealFault;

// mantissa / 2^32 * 2^(exponent - 128). A zeroed one is zero; any other has its top bit set.
typedef struct {
    uint32_t mantissa;
    uint8_t exponent;
    bool negative;
    uint8_t fault; // RealFault: it passes from operands to results, so callers check only the last
} Real;

// Arithmetic: real.c

Real real_unpack(const uint8_t bytes[REAL_SIZE]);
void real_pack(Real x, uint8_t bytes[REAL_SIZE]);
Real real_from_integer(int32_t n);
// Rounds towards zero, or down. False if the result is too big.
bool real_truncate(Real x, int32_t *n);
bool real_floor(Real x, int32_t *n);
double real_to_double(Real x);
int real_compare(Real a, Real b);

Real real_negate(Real x);
Real real_add(Real a, Real b);
Real real_subtract(Real a, Real b);
// The order can change the last bit.
Real real_multiply(Real multiplicand, Real multiplier);
Real real_divide(Real a, Real b);

// The random numbers' fraction: bits / 2^32.
Real real_from_fraction(uint32_t bits);
// The whole part of the product, taken before it is rounded.
int32_t real_scale(int32_t n, Real fraction);

// Functions: real_functions.c

Real real_pi(void);
Real real_power(Real x, Real y);
Real real_sqr(Real x);
Real real_exp(Real x);
Real real_ln(Real x);
Real real_log(Real x);
Real real_sin(Real x);
Real real_cos(Real x);
Real real_tan(Real x);
Real real_asn(Real x);
Real real_acs(Real x);
Real real_atn(Real x);
Real real_deg(Real x);
Real real_rad(Real x);

// Decimal text: real_text.c

typedef struct {
    bool is_real;
    int32_t integer;
    Real real;
} Numeral;

// Reads an unsigned number, and gives its end. No digits at all read as zero.
const uint8_t *real_parse(const uint8_t *text, Numeral *numeral);
// `format` is as in @%: the style in bits 16-23, and the digits in bits 8-15. Gives the length.
size_t real_format(Real x, uint32_t format, char text[REAL_LONGEST_TEXT]);
