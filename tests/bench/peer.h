/* meshoptimizer, on the chunks that knoll makes. */
#ifndef KNOLL_BENCH_PEER_H
#define KNOLL_BENCH_PEER_H

#include "cases.h"

typedef struct peer_run {
    /* Inside meshopt_simplify alone. */
    double seconds;
    double triangles;
} peer_run;

void peer_print_version(void);

/* Simplifies each chunk's plain grid, with its border locked and the bound as absolute error. */
peer_run peer_simplify_chunks(const bench_case *subject);

#endif
