#include "basic/real.h"

#include "basic/wide.h"

#include <math.h>

enum {
    MANTISSA_BITS = 32,
    INTEGER_EXPONENT = EXPONENT_BIAS + MANTISSA_BITS, // that of a mantissa read as an integer
    HALF = 1 << (GUARD_BITS - 1),
    FURTHEST_ALIGNMENT = 36, // an addend any smaller than this is ignored
};

#define TOP_BIT 0x80000000U

Wide wide_normalise(Wide x)
{
    if (!x.mantissa)
        return (Wide){0};
    int excess = 64 - __builtin_clzll(x.mantissa) - WIDE_BITS;
    x.mantissa = excess > 0 ? x.mantissa >> excess : x.mantissa << -excess;
    x.exponent += excess;
    return x;
}

// A tie sets the lowest bit.
Real wide_round(Wide x)
{
    uint8_t guard = (uint8_t)x.mantissa;
    if (guard > HALF)
        x.mantissa += 1 << GUARD_BITS;
    else if (guard == HALF)
        x.mantissa |= 1 << GUARD_BITS;
    x = wide_normalise(x);
    if (x.exponent > UINT8_MAX)
        return real_fault(REAL_TOO_BIG);
    if (x.exponent < 0)
        return (Real){0};
    return (Real){(uint32_t)(x.mantissa >> GUARD_BITS), (uint8_t)x.exponent, x.negative};
}

Real real_unpack(const uint8_t bytes[REAL_SIZE])
{
    uint32_t bits = 0;
    for (size_t i = 1; i < REAL_SIZE; i++)
        bits = bits << 8 | bytes[i];
    return bits || bytes[0] ? (Real){bits | TOP_BIT, bytes[0], bits & TOP_BIT} : (Real){0};
}

void real_pack(Real x, uint8_t bytes[REAL_SIZE])
{
    uint32_t bits = (x.mantissa & ~TOP_BIT) | (x.negative ? TOP_BIT : 0);
    bytes[0] = x.exponent;
    for (size_t i = REAL_SIZE - 1; i; i--, bits >>= 8)
        bytes[i] = (uint8_t)bits;
}

Real real_from_integer(int32_t n)
{
    if (!n)
        return (Real){0};
    uint32_t magnitude = n < 0 ? -(uint32_t)n : (uint32_t)n;
    int spare = __builtin_clz(magnitude);
    return (Real){magnitude << spare, (uint8_t)(INTEGER_EXPONENT - spare), n < 0};
}

Real real_from_fraction(uint32_t bits)
{
    return wide_round(wide_normalise(widen((Real){bits, EXPONENT_BIAS})));
}

bool real_truncate(Real x, int32_t *n)
{
    if (x.exponent >= INTEGER_EXPONENT)
        return false;
    int32_t magnitude =
        x.exponent > EXPONENT_BIAS ? (int32_t)(x.mantissa >> (INTEGER_EXPONENT - x.exponent)) : 0;
    *n = x.negative ? -magnitude : magnitude;
    return true;
}

bool real_floor(Real x, int32_t *n)
{
    if (!real_truncate(x, n))
        return false;
    *n -= real_compare(x, real_from_integer(*n)) < 0;
    return true;
}

double real_to_double(Real x)
{
    return ldexp(x.negative ? -(double)x.mantissa : x.mantissa, x.exponent - INTEGER_EXPONENT);
}

static int64_t rank(Real x)
{
    int64_t magnitude = (int64_t)x.exponent << MANTISSA_BITS | x.mantissa;
    return x.negative ? -magnitude : magnitude;
}

int real_compare(Real a, Real b)
{
    return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

Real real_negate(Real x)
{
    x.negative = x.mantissa && !x.negative;
    return x;
}

Wide wide_add(Wide a, Wide b)
{
    if (!a.mantissa || !b.mantissa)
        return a.mantissa ? a : b;
    bool in_order = a.exponent != b.exponent ? a.exponent > b.exponent : a.mantissa >= b.mantissa;
    Wide large = in_order ? a : b;
    Wide small = in_order ? b : a;
    int distance = large.exponent - small.exponent;
    uint64_t aligned = distance <= FURTHEST_ALIGNMENT ? small.mantissa >> distance : 0;
    large.mantissa += a.negative == b.negative ? aligned : -aligned;
    return wide_normalise(large);
}

Real real_add(Real a, Real b)
{
    if (a.fault || b.fault)
        return a.fault ? a : b;
    return wide_round(wide_add(widen(a), widen(b)));
}

Real real_subtract(Real a, Real b)
{
    return real_add(a, real_negate(b));
}

// Each partial product is cut to forty bits before it is added.
static Wide wide_multiply(Real multiplicand, Real multiplier)
{
    Wide product = {0, multiplicand.exponent + multiplier.exponent - EXPONENT_BIAS,
                    multiplicand.negative != multiplier.negative};
    for (uint32_t bits = multiplier.mantissa; bits; bits &= bits - 1)
        product.mantissa += widen(multiplicand).mantissa >> (MANTISSA_BITS - __builtin_ctz(bits));
    return wide_normalise(product);
}

Real real_multiply(Real multiplicand, Real multiplier)
{
    if (multiplicand.fault || multiplier.fault)
        return multiplicand.fault ? multiplicand : multiplier;
    return wide_round(wide_multiply(multiplicand, multiplier));
}

int32_t real_scale(int32_t n, Real fraction)
{
    Wide product = wide_multiply(real_from_integer(n), fraction);
    int whole_bits = product.exponent - EXPONENT_BIAS;
    return whole_bits > 0 ? (int32_t)(product.mantissa >> (WIDE_BITS - whole_bits)) : 0;
}

// The quotient has 39 bits, and the remainder plays no part in rounding.
Real real_divide(Real a, Real b)
{
    if (a.fault || b.fault)
        return a.fault ? a : b;
    if (!b.mantissa)
        return real_fault(REAL_DIVISION_BY_ZERO);
    enum { FIRST_BITS = 31, LAST_BITS = 7 };
    uint64_t dividend = (uint64_t)a.mantissa << FIRST_BITS;
    uint64_t quotient =
        (dividend / b.mantissa) << LAST_BITS | ((dividend % b.mantissa) << LAST_BITS) / b.mantissa;
    return wide_round(wide_normalise((Wide){
        quotient << 1, a.exponent - b.exponent + EXPONENT_BIAS + 1, a.negative != b.negative}));
}
