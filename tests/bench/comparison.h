/* The tables of the terrain suite. */
#ifndef KNOLL_BENCH_COMPARISON_H
#define KNOLL_BENCH_COMPARISON_H

#include "outcome.h"

/* A table of the cases for each kind of figure, and then one that sums them up. */
void comparison_print(const comparison *all);

#endif
