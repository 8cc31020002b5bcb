#include "support/check.h"

#include <knoll/simplify.h>

#include <string.h>

/* "widest" is for the platforms that run on the host's own processor. */
static const char *expected_name(void)
{
#if defined(__x86_64__) || defined(__i386__)
    if (strcmp(EXPECTED_SIMD, "widest") == 0)
        return __builtin_cpu_supports("avx2") ? "avx2" : "sse2";
#endif
    return EXPECTED_SIMD;
}

/* A fall-back to plain C gives the same bytes, so no other test would notice it. */
static void test_the_platform_runs_its_own_vector_scans(void **state)
{
    (void)state;
    assert_string_equal(knoll_simd_name(), expected_name());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_platform_runs_its_own_vector_scans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
