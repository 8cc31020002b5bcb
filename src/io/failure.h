/* Failing with a message that names the file, and passing a failure on. */
#ifndef KNOLL_SRC_IO_FAILURE_H
#define KNOLL_SRC_IO_FAILURE_H

#include <knoll/base.h>

/* Each yields its status in plain sight, for the sake of compilers and analysers. */
#define KN_FAIL(error, status, ...)                                                                \
    (knoll_error_set((error), (status), __VA_ARGS__), (knoll_status)(status))
#define KN_FAIL_IN(path, error, status, ...)                                                       \
    (knoll_error_set((error), (status), __VA_ARGS__), kn_name_file((path), (error)), (status))
#define KN_FAIL_ERRNO(path, error, action)                                                         \
    (kn_report_errno((path), (action), (error)), KNOLL_ERROR_FILE)
#define KN_FAIL_NULL(error, name) KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "%s is NULL", name)
#define KN_NO_MEMORY(error, what) KN_FAIL(error, KNOLL_ERROR_MEMORY, "out of memory for %s", what)

#define KN_TRY(call)                                                                               \
    do {                                                                                           \
        const knoll_status kn_outcome = (call);                                                    \
        if (kn_outcome != KNOLL_OK)                                                                \
            return kn_outcome;                                                                     \
    } while (0)

/* Puts the path before the message; only its end, if it is so long as to push the cause out. */
void kn_name_file(const char *path, knoll_error *error);

/* "PATH: cannot ACTION: " and what errno says. */
void kn_report_errno(const char *path, const char *action, knoll_error *error);

#endif
