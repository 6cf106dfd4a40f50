// A real number in mid-calculation, with eight more bits of mantissa and no limit on its exponent.
#pragma once

#include "basic/real.h"

enum { WIDE_BITS = 40, GUARD_BITS = 8, EXPONENT_BIAS = 128 };

typedef struct {
    uint64_t mantissa;
    int exponent;
    bool negative;
} Wide;

static inline Wide widen(Real x)
{
    return (Wide){(uint64_t)x.mantissa << GUARD_BITS, x.exponent, x.negative};
}

static inline Real real_fault(RealFault fault)
{
    return (Real){.fault = (uint8_t)fault};
}

// Shifts until the top bit is the fortieth. A bit that falls off the end is lost.
Wide wide_normalise(Wide x);
Wide wide_add(Wide a, Wide b);
Real wide_round(Wide x);
