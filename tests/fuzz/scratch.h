/* What every fuzz target needs: its input as a file, and a way to say that a promise is broken. */
#ifndef KNOLL_TESTS_FUZZ_SCRATCH_H
#define KNOLL_TESTS_FUZZ_SCRATCH_H

#include <knoll/io.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes a file in a folder of the process's own. The path lasts until the next call. */
const char *store(const char *name, const void *data, size_t size);

#define require(condition) require_that((condition), #condition)

void require_that(bool holds, const char *text);

/* Whether the call worked. If not, it must have given a cause. */
bool succeeded(knoll_status status, const knoll_error *error);

#endif
