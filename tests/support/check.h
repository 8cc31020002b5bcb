/* cmocka, and the assertions that it lacks. */
#ifndef KNOLL_TESTS_CHECK_H
#define KNOLL_TESTS_CHECK_H

#include <knoll/base.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike assert_float_equal, this fails on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

#define assert_ok(call) check_ok((call), #call, __FILE__, __LINE__)

/* The call fails with that status, and the message in `error` holds `words`. */
#define assert_fails(call, status, error, words)                                                   \
    check_fails((call), (status), (error), (words), __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);
void check_ok(knoll_status status, const char *text, const char *file, int line);
void check_fails(knoll_status status, knoll_status expected, const knoll_error *error,
                 const char *words, const char *file, int line);

#endif
