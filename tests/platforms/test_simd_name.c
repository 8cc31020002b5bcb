#include "support/check.h"

#include <knoll/simplify.h>

/* A fall-back to plain C gives the same bytes, so no other test would notice it. */
static void test_the_platform_runs_its_own_vector_scans(void **state)
{
    assert_non_null(*state);
    assert_string_equal(knoll_simd_name(), *state);
}

/* The argument is the name that is expected. */
int main(int argc, char **argv)
{
    char *expected = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_the_platform_runs_its_own_vector_scans, expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
