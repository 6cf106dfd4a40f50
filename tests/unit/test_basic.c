#include "support.h"

#include "basic/detokenise.h"
#include "basic/real.h"
#include "basic/tokenise.h"
#include "basic/tokens.h"

#include <math.h>

enum { TRIALS = 3000 };

static Real random_real(int lowest_exponent, int highest_exponent)
{
    uint32_t mantissa = 0x80000000U | random_below(1U << 31);
    int exponent = lowest_exponent + (int)random_below(highest_exponent - lowest_exponent + 1);
    return (Real){mantissa, (uint8_t)(128 + exponent), random_below(2)};
}

static Real parse(const char *text)
{
    Numeral numeral;
    ck_assert_int_eq(*real_parse((const uint8_t *)text, &numeral), 0);
    return numeral.is_real ? numeral.real : real_from_integer(numeral.integer);
}

static const char *format(Real x, uint32_t style)
{
    char text[REAL_LONGEST_TEXT];
    return slice_string(arena, (Slice){text, real_format(x, style, text)});
}

static void assert_near(Real x, double wanted, double tolerance)
{
    ck_assert_int_eq(x.fault, REAL_OK);
    ck_assert_double_le(fabs(real_to_double(x) - wanted), tolerance);
}

START_TEST(packs_with_the_sign_in_the_top_bit)
{
    uint8_t bytes[REAL_SIZE];
    real_pack(real_from_integer(-10), bytes);
    ck_assert_mem_eq(bytes, "\x84\xA0\0\0\0", REAL_SIZE);
    random_start(1);
    for (int i = 0; i < TRIALS; i++) {
        Real x = random_real(-127, 127);
        real_pack(x, bytes);
        ck_assert_int_eq(real_compare(real_unpack(bytes), x), 0);
    }
}
END_TEST

START_TEST(arithmetic_is_right_to_the_last_place)
{
    random_start(2);
    for (int i = 0; i < TRIALS; i++) {
        Real a = random_real(-20, 20);
        Real b = random_real(-20, 20);
        double x = real_to_double(a);
        double y = real_to_double(b);
        assert_near(real_add(a, b), x + y, ldexp(fabs(x) + fabs(y), -31));
        assert_near(real_multiply(a, b), x * y, ldexp(fabs(x * y), -31));
        assert_near(real_divide(a, b), x / y, ldexp(fabs(x / y), -31));
        ck_assert_int_eq(real_compare(a, b), (x > y) - (x < y));
        int32_t whole = 0;
        ck_assert(real_floor(a, &whole));
        ck_assert_int_eq(whole, (int32_t)floor(x));
    }
}
END_TEST

START_TEST(functions_are_right_to_eight_digits)
{
    random_start(3);
    for (int i = 0; i < TRIALS; i++) {
        Real a = random_real(-6, 4);
        Real size = {a.mantissa, a.exponent};
        Real small = random_real(-6, -1);
        double x = real_to_double(a);
        assert_near(real_sin(a), sin(x), 1e-8);
        assert_near(real_cos(a), cos(x), 1e-8);
        assert_near(real_atn(a), atan(x), 1e-8);
        assert_near(real_acs(small), acos(real_to_double(small)), 1e-8);
        assert_near(real_ln(size), log(fabs(x)), 1e-8);
        assert_near(real_sqr(size), sqrt(fabs(x)), 1e-8);
        assert_near(real_exp(a), exp(x), 1e-8 * exp(x));
        assert_near(real_power(size, a), pow(fabs(x), x), 1e-7 * pow(fabs(x), x));
    }
}
END_TEST

// Doubles give one more in each case.
START_TEST(logarithms_fall_short_where_basic_does)
{
    const int32_t cases[][2] = {{8, 24575}, {64, 49151}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        Real scaled =
            real_multiply(real_log(real_from_integer(cases[i][0])), real_from_integer(8192));
        int32_t entry = 0;
        ck_assert(real_truncate(real_divide(scaled, real_log(real_from_integer(2))), &entry));
        ck_assert_int_eq(entry, cases[i][1]);
    }
}
END_TEST

START_TEST(faults_pass_from_operand_to_result)
{
    Real zero = {0};
    Real huge = parse("1E38");
    ck_assert_int_eq(real_add(real_divide(huge, zero), huge).fault, REAL_DIVISION_BY_ZERO);
    ck_assert_int_eq(real_divide(huge, real_multiply(huge, huge)).fault, REAL_TOO_BIG);
    ck_assert_int_eq(real_asn(real_from_integer(2)).fault, REAL_NEGATIVE_ROOT);
    ck_assert_int_eq(real_power(real_from_integer(-2), parse("0.5")).fault, REAL_LOG_RANGE);
    ck_assert_int_eq(real_exp(real_from_integer(90)).fault, REAL_EXP_RANGE);
    ck_assert_int_eq(real_tan(huge).fault, REAL_ACCURACY_LOST);
}
END_TEST

START_TEST(formats_in_each_style)
{
    ck_assert_str_eq(format(real_pi(), 0x90A), "3.14159265");
    ck_assert_str_eq(format(parse("0.05"), 0x90A), "5E-2");
    ck_assert_str_eq(format(parse("0.5"), 0x90A), "0.5");
    ck_assert_str_eq(format(parse("999999999.7"), 0x90A), "1E9");
    ck_assert_str_eq(format(real_from_integer(-1234), 0x1030A), "-1.23E3  ");
    ck_assert_str_eq(format(parse("0.0449"), 0x2020A), "0.04");
    ck_assert_str_eq(format((Real){0}, 0x2020A), "0.00");
    random_start(4);
    for (int i = 0; i < TRIALS; i++) {
        Real x = random_real(-100, 100);
        x.negative = false;
        assert_near(parse(format(x, 0)), real_to_double(x), 2e-9 * real_to_double(x));
    }
}
END_TEST

START_TEST(a_listing_tokenises_to_the_program_that_it_came_from)
{
    const char *words[] = {"x%", "12", "1000", "&FF", ":", ",", "\"TO \x84\"", "*", "=", "RAND"};
    random_start(5);
    for (int trial = 0; trial < 300; trial++) {
        Buffer text = buffer_new(arena);
        for (int line = 1; line < 6; line++) {
            buffer_format(&text, "%d", line * 997);
            for (int i = 0; i < 10; i++)
                buffer_format(&text, " %s",
                              random_below(2)
                                  ? words[random_below(COUNT(words))]
                                  : basic_keywords[random_below(basic_keyword_count)].spelling);
            buffer_byte(&text, '\n');
        }
        Slice program;
        Slice again;
        Buffer listing = buffer_new(arena);
        ck_assert(basic_tokenise("a", buffer_slice(&text), &program, &diagnostics));
        ck_assert_uint_eq(basic_program_size(program), program.size);
        ck_assert_uint_eq(basic_program_size(slice_part(program, 0, random_below(program.size))),
                          0);
        basic_list(program, &listing, NULL);
        ck_assert(basic_tokenise("b", buffer_slice(&listing), &again, &diagnostics));
        assert_slices_equal(program, again);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, packs_with_the_sign_in_the_top_bit);
    tcase_add_test(tests, arithmetic_is_right_to_the_last_place);
    tcase_add_test(tests, functions_are_right_to_eight_digits);
    tcase_add_test(tests, logarithms_fall_short_where_basic_does);
    tcase_add_test(tests, faults_pass_from_operand_to_result);
    tcase_add_test(tests, formats_in_each_style);
    tcase_add_test(tests, a_listing_tokenises_to_the_program_that_it_came_from);
}
