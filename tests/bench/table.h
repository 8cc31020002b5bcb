/* Markdown tables with a row for each case, summed up by geometric mean and extremes. */
#ifndef KNOLL_BENCH_TABLE_H
#define KNOLL_BENCH_TABLE_H

#include "cases.h"

typedef struct table table;

table *table_create(const char *title, const case_list *rows);

/*
 * Sets a cell in the column headed by `group` and `measure`; columns stand in the order of their
 * first use. A NaN is no figure: it is left out of the summary, and makes no column.
 */
void table_set(table *figures, int row, const char *group, const char *measure, int decimals,
               double value);

void table_print_and_destroy(table *figures);

#endif
