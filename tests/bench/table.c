#include "table.h"

#include "spread.h"
#include "stop.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COLUMNS = 16,
    MAX_HEADING = 64,
    LABEL_WIDTH = 14,
    MIN_COLUMN_WIDTH = 8
};

/* These rows follow the cases'. */
static const char *const SUMMARIES[] = {"geometric mean", "smallest", "largest"};
enum {
    MEAN,
    SMALLEST,
    LARGEST,
    SUMMARY_COUNT
};

typedef struct column {
    char heading[MAX_HEADING];
    int width, decimals;
    double values[MAX_CASES + SUMMARY_COUNT];
} column;

struct table {
    const char *title;
    const case_list *rows;
    column columns[MAX_COLUMNS];
    int column_count;
};

table *table_create(const char *title, const case_list *rows)
{
    table *figures = allocate_or_stop(1, sizeof *figures);
    figures->title = title;
    figures->rows = rows;
    return figures;
}

static column *find_or_add_column(table *figures, const char *heading, int decimals)
{
    for (int i = 0; i < figures->column_count; i++)
        if (strcmp(figures->columns[i].heading, heading) == 0)
            return &figures->columns[i];
    if (figures->column_count == MAX_COLUMNS)
        stop("the table '%s' has more than %d columns", figures->title, MAX_COLUMNS);

    column *added = &figures->columns[figures->column_count++];
    const int length = snprintf(added->heading, sizeof added->heading, "%s", heading);
    added->width = length > MIN_COLUMN_WIDTH ? length : MIN_COLUMN_WIDTH;
    added->decimals = decimals;
    for (int row = 0; row < MAX_CASES + SUMMARY_COUNT; row++)
        added->values[row] = NAN;
    return added;
}

void table_set(table *figures, int row, const char *group, const char *measure, int decimals,
               double value)
{
    if (isnan(value))
        return;
    char heading[MAX_HEADING];
    snprintf(heading, sizeof heading, "%s %s", group, measure);
    find_or_add_column(figures, heading, decimals)->values[row] = value;
}

static void summarise(double *values, int count)
{
    const spread cases = spread_of(values, count);
    values[count + MEAN] = cases.mean;
    values[count + SMALLEST] = cases.smallest;
    values[count + LARGEST] = cases.largest;
}

static void print_head(const table *figures)
{
    static const char RULE[] = "----------------------------------------------------------------";
    printf("### %s\n\n| %-*s |", figures->title, LABEL_WIDTH, "case");
    for (int i = 0; i < figures->column_count; i++)
        printf(" %*s |", figures->columns[i].width, figures->columns[i].heading);
    printf("\n|-%.*s-|", LABEL_WIDTH, RULE);
    for (int i = 0; i < figures->column_count; i++)
        printf("-%.*s:|", figures->columns[i].width, RULE);
    printf("\n");
}

static void print_row(const table *figures, int row, const char *label)
{
    printf("| %-*s |", LABEL_WIDTH, label);
    for (int i = 0; i < figures->column_count; i++) {
        const column *cells = &figures->columns[i];
        if (isnan(cells->values[row]))
            printf(" %*s |", cells->width, "");
        else
            printf(" %*.*f |", cells->width, cells->decimals, cells->values[row]);
    }
    printf("\n");
}

void table_print_and_destroy(table *figures)
{
    const int count = figures->rows->count;
    for (int i = 0; i < figures->column_count; i++)
        summarise(figures->columns[i].values, count);
    print_head(figures);
    for (int row = 0; row < count; row++)
        print_row(figures, row, figures->rows->cases[row].name);
    for (int i = 0; i < SUMMARY_COUNT; i++)
        print_row(figures, count + i, SUMMARIES[i]);
    printf("\n");
    fflush(stdout);
    free(figures);
}
