/* The geometric mean and the extremes of some figures. */
#ifndef KNOLL_BENCH_SPREAD_H
#define KNOLL_BENCH_SPREAD_H

typedef struct spread {
    double mean, smallest, largest;
    int count;
} spread;

/* NaNs are left out. If there is nothing else, the three figures are NaN. */
spread spread_of(const double *values, int count);

#endif
