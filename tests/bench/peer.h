/* meshoptimizer, on the chunks that knoll makes. */
#ifndef KNOLL_BENCH_PEER_H
#define KNOLL_BENCH_PEER_H

#include "outcome.h"

void peer_print_version(void);

/*
 * Simplifies each chunk's plain grid, with its border locked and the bound as absolute error. The
 * time is that inside meshopt_simplify alone. Only if it `inspects` are the other figures set.
 */
outcome peer_simplify_chunks(const bench_case *subject, bool inspects);

#endif
