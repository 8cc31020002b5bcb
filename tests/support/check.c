#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", text, actual, expected, tolerance);
    _fail(file, line);
}

void check_ok(knoll_status status, const char *text, const char *file, int line)
{
    if (status == KNOLL_OK)
        return;
    print_error("%s gave status %d\n", text, (int)status);
    _fail(file, line);
}

void check_fails(knoll_status status, knoll_status expected, const knoll_error *error,
                 const char *words, const char *file, int line)
{
    if (status == expected && error->status == expected && strstr(error->message, words))
        return;
    print_error("got status %d, \"%s\"; expected status %d with \"%s\"\n", (int)status,
                status == KNOLL_OK ? "" : error->message, (int)expected, words);
    _fail(file, line);
}
