/* Seeded numbers that are the same on every platform. The state is the seed. */
#ifndef KNOLL_TESTS_RANDOM_H
#define KNOLL_TESTS_RANDOM_H

#include <stdint.h>

uint64_t random_bits(uint64_t *state);

/* From `low` to `high`, both included. */
int random_int(uint64_t *state, int low, int high);

/* From `low` up to `high`. */
double random_real(uint64_t *state, double low, double high);

#endif
