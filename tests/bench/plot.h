/* A picture of triangles against time. */
#ifndef KNOLL_BENCH_PLOT_H
#define KNOLL_BENCH_PLOT_H

#include "outcome.h"

/* Writes an SVG file. */
void plot_write(const comparison *all, const char *path);

#endif
