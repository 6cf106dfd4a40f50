// BASIC II approximates each function by a continued fraction over a reduced range. Its results
// follow from the coefficients and from the order of the roundings, so neither may be improved.
#include "basic/real.h"

#include "basic/wide.h"

static const Real one = {0x80000000, 0x81};
static const Real half = {0x80000000, 0x80};
static const Real half_pi = {0xC90FDAA2, 0x81};
static const Real e = {0xADF85458, 0x82};
static const Real ln_2 = {0xB17217F8, 0x80};
static const Real log_e = {0xDE5BD8AA, 0x7F};
static const Real radians_per_degree = {0x8EFA3512, 0x7B};
static const Real degrees_per_radian = {0xE52EE0D3, 0x86};
// Minus half pi in two parts, the first so short that its multiples are exact.
static const Real quarter_turn_back[] = {{0xC9100000, 0x81, true}, {0x95777A61, 0x6F}};

// Innermost first.
static const Real ln_terms[] = {
    {0x9238A50B, 0x7A}, {0xF90E9FF3, 0x88}, {0xAAAC3FB5, 0x7C},       {0xB401A27A, 0x86},
    {0xE38E37EC, 0x7F}, {0xBFFFFFC1, 0x82}, {0xFFFFFFFF, 0x7F, true},
};
static const Real exp_terms[] = {
    {0xE020865B, 0x83, true}, {0x805393B8, 0x82, true}, {0xA00006A1, 0x83}, {0x80002163, 0x82},
    {0xC0000002, 0x82, true}, {0x8000000C, 0x82, true}, {0x80000000, 0x81}, {0x80000000, 0x81},
};
static const Real sin_terms[] = {
    {0x8AEA0C1B, 0x84, true}, {0x9ABEBB2B, 0x84},       {0xB74555AB, 0x84},
    {0xD555577C, 0x82, true}, {0xC0000005, 0x83, true}, {0x80000000, 0x81},
};
static const Real atn_terms[] = {
    {0xA359E867, 0x85, true}, {0x9C9D0736, 0x80},       {0xD7BB78DF, 0x80},
    {0xCA9A0E83, 0x80, true}, {0x8CBBCA6E, 0x84, true}, {0x959606DE, 0x81, true},
    {0x8AC76C52, 0x81},       {0xFDAD90A1, 0x7F},       {0xFB62572F, 0x82, true},
    {0xED63382C, 0x80},
};

// Exponents at which a function changes its method or gives up.
enum {
    TINY_TANGENT = EXPONENT_BIAS - 13,
    LARGE_POWER = EXPONENT_BIAS + 7,
    LARGE_ANGLE = EXPONENT_BIAS + 24,
};

static Real continued_fraction(Real x, const Real *terms, size_t count)
{
    Real sum = terms[0];
    for (size_t i = 1; i < count; i++)
        sum = real_add(real_divide(x, sum), terms[i]);
    return sum;
}

static Real magnitude(Real x)
{
    x.negative = false;
    return x;
}

static Real with_sign_of(Real sign, Real x)
{
    return sign.negative ? real_negate(x) : x;
}

static Real halve(Real x)
{
    x.exponent--;
    return x;
}

Real real_pi(void)
{
    return real_add(half_pi, half_pi);
}

Real real_deg(Real x)
{
    return real_multiply(degrees_per_radian, x);
}

Real real_rad(Real x)
{
    return real_multiply(radians_per_degree, x);
}

Real real_sqr(Real x)
{
    enum { NEWTON_STEPS = 5 };
    if (x.negative)
        return real_fault(REAL_NEGATIVE_ROOT);
    if (!x.mantissa)
        return x;
    Real root = {x.mantissa, (uint8_t)((x.exponent + EXPONENT_BIAS + 1) / 2)};
    for (int i = 0; i < NEWTON_STEPS; i++)
        root = halve(real_add(real_divide(x, root), root));
    return root;
}

Real real_ln(Real x)
{
    const uint32_t root_2 = 0xB5000000;
    if (x.negative || !x.mantissa)
        return real_fault(REAL_LOG_RANGE);
    bool scale_down = x.mantissa >= root_2 || !x.exponent;
    int8_t twos = (int8_t)(x.exponent - one.exponent + scale_down);
    Real z = real_subtract((Real){x.mantissa, (uint8_t)(one.exponent - scale_down)}, one);
    Real rest = continued_fraction(z, ln_terms, COUNT(ln_terms));
    rest = real_add(real_multiply(z, real_multiply(z, rest)), z);
    return real_add(real_multiply(ln_2, real_from_integer(twos)), rest);
}

Real real_log(Real x)
{
    return real_multiply(log_e, real_ln(x));
}

// The nearest integer to a small number, with halves going outwards. Under a half, it is zero.
static int32_t nearest(Real x)
{
    int32_t doubled = 0;
    x.exponent++;
    real_truncate(x, &doubled);
    return (doubled + (x.negative ? -1 : 1)) / 2;
}

static Real whole_power(Real x, int32_t n)
{
    Real factor = n < 0 ? real_divide(one, x) : x;
    Real product = one;
    for (int32_t i = n < 0 ? -n : n; i; i--)
        product = real_multiply(factor, product);
    return product;
}

Real real_exp(Real x)
{
    static const Real limit = {0xB3000000, LARGE_POWER}; // 89.5
    if (x.fault)
        return x;
    if (real_compare(magnitude(x), limit) >= 0)
        return x.negative ? (Real){0} : real_fault(REAL_EXP_RANGE);
    int32_t whole = nearest(x);
    Real fraction = real_subtract(x, real_from_integer(whole));
    return real_multiply(continued_fraction(fraction, exp_terms, COUNT(exp_terms)),
                         whole_power(e, whole));
}

Real real_power(Real x, Real y)
{
    int32_t whole = y.exponent < LARGE_POWER ? nearest(y) : 0;
    Real rest = real_subtract(y, real_from_integer(whole));
    Real product = whole_power(x, whole);
    if (!rest.mantissa)
        return product;
    return real_multiply(product, real_exp(real_multiply(rest, real_ln(x))));
}

// The cosine of an angle from its sine, or the reverse.
static Real other_side(Real x)
{
    return real_sqr(real_subtract(one, real_multiply(x, x)));
}

// The sine of x plus some quarter turns.
static Real sine(Real x, int32_t quarters)
{
    if (x.exponent >= LARGE_ANGLE)
        return real_fault(REAL_ACCURACY_LOST);
    int32_t turned = 0;
    real_truncate(real_divide(real_add(x, with_sign_of(x, halve(half_pi))), half_pi), &turned);
    for (size_t i = 0; i < COUNT(quarter_turn_back); i++)
        x = real_add(real_multiply(quarter_turn_back[i], real_from_integer(turned)), x);
    Real y = real_multiply(x, continued_fraction(real_multiply(x, x), sin_terms, COUNT(sin_terms)));
    quarters += turned;
    if (quarters & 1)
        y = other_side(y);
    return quarters & 2 ? real_negate(y) : y;
}

Real real_sin(Real x)
{
    return sine(x, 0);
}

Real real_cos(Real x)
{
    return sine(x, 1);
}

Real real_tan(Real x)
{
    return real_divide(real_sin(x), real_cos(x));
}

static Real complement(Real angle)
{
    return real_negate(real_add(real_add(angle, quarter_turn_back[0]), quarter_turn_back[1]));
}

static Real atn_up_to_one(Real x)
{
    if (x.exponent < TINY_TANGENT)
        return x;
    Real centred = real_subtract(x, half);
    return real_multiply(x, continued_fraction(centred, atn_terms, COUNT(atn_terms)));
}

Real real_atn(Real x)
{
    Real size = magnitude(x);
    bool steep = x.exponent >= one.exponent;
    return with_sign_of(x, steep ? complement(atn_up_to_one(real_divide(one, size)))
                                 : atn_up_to_one(size));
}

Real real_asn(Real x)
{
    Real cosine = other_side(x);
    if (cosine.fault)
        return cosine;
    return cosine.mantissa ? real_atn(real_divide(x, cosine)) : with_sign_of(x, half_pi);
}

Real real_acs(Real x)
{
    return complement(real_asn(x));
}
