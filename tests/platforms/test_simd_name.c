#include "support/check.h"

#include <knoll/simplify.h>

/* A fall-back to plain C gives the same bytes, so no other test would notice it. */
static void test_the_platform_runs_its_own_vector_scans(void **state)
{
    (void)state;
    assert_string_equal(knoll_simd_name(), EXPECTED_SIMD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_platform_runs_its_own_vector_scans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
