/* Reads a table with a header line and no quoting, row by row. */
#ifndef KNOLL_BENCH_CSV_H
#define KNOLL_BENCH_CSV_H

#include <stdbool.h>
#include <stdio.h>

enum {
    CSV_MAX_LINE = 1024,
    CSV_MAX_FIELDS = 32
};

typedef struct csv_line {
    char text[CSV_MAX_LINE];
    const char *fields[CSV_MAX_FIELDS];
    int count;
} csv_line;

typedef struct csv_reader {
    char path[FILENAME_MAX];
    FILE *file;
    csv_line header, row;
} csv_reader;

/* False if the file cannot be opened. */
bool csv_open(csv_reader *reader, const char *folder, const char *name);
bool csv_next_row(csv_reader *reader);
const char *csv_text(const csv_reader *reader, const char *column);
double csv_number(const csv_reader *reader, const char *column);
void csv_close(csv_reader *reader);

#endif
