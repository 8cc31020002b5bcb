/* Another program, on pipes. */
#ifndef KNOLL_BENCH_CHILD_H
#define KNOLL_BENCH_CHILD_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct child {
    pid_t id;
    FILE *input, *output;
} child;

/*
 * `arguments` start with the program, which is sought on the PATH, and end with NULL. Its standard
 * error joins `output` if `with_errors`. False, with the cause in errno, if it cannot be started.
 */
bool child_start(child *program, const char *const *arguments, bool with_errors);

/* Closes the pipes and waits. True if it exited with 0. */
bool child_finish(child *program);

#endif
