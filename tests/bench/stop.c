#include "stop.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void stop(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("knoll_bench: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(EXIT_FAILURE);
}

void stop_on_failure(knoll_status status, const knoll_error *error)
{
    if (status != KNOLL_OK)
        stop("%s", error->message);
}

void *allocate_or_stop(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        stop("out of memory");
    return memory;
}

double number_or_stop(const char *text, const char *name)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || value < 0.0)
        stop("%s is '%s', but must be a number, at least 0", name, text);
    return value;
}
