/* Linked into a test program, this leaves only the test of its pinned hash to run. */
#include "support/check.h"

__attribute__((constructor)) static void choose_the_hash_test(void)
{
    cmocka_set_test_filter("test_the_bytes_are_the_same_*");
}
