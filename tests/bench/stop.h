/* A benchmark that cannot go on says why and exits, so no figure comes from a failed run. */
#ifndef KNOLL_BENCH_STOP_H
#define KNOLL_BENCH_STOP_H

#include <knoll/base.h>

_Noreturn void stop(const char *format, ...) KNOLL_PRINTF(1, 2);

void stop_on_failure(knoll_status status, const knoll_error *error);

/* Zeroed, and never NULL. */
void *allocate_or_stop(size_t count, size_t size);

/* All of `text` as a number that is finite and at least 0. */
double number_or_stop(const char *text, const char *name);

#endif
