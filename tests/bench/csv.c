#include "csv.h"

#include "stop.h"

#include <string.h>

static bool read_line(FILE *file, csv_line *line)
{
    line->count = 0;
    if (!fgets(line->text, sizeof line->text, file))
        return false;
    line->text[strcspn(line->text, "\r\n")] = '\0';
    for (char *field = line->text; field && line->count < CSV_MAX_FIELDS;) {
        line->fields[line->count++] = field;
        field = strchr(field, ',');
        if (field)
            *field++ = '\0';
    }
    return true;
}

bool csv_open(csv_reader *reader, const char *folder, const char *name)
{
    snprintf(reader->path, sizeof reader->path, "%s/%s", folder, name);
    reader->file = fopen(reader->path, "r");
    if (reader->file && !read_line(reader->file, &reader->header))
        stop("%s is empty", reader->path);
    return reader->file != NULL;
}

bool csv_next_row(csv_reader *reader)
{
    while (read_line(reader->file, &reader->row))
        if (reader->row.count > 1 || reader->row.text[0])
            return true;
    return false;
}

const char *csv_text(const csv_reader *reader, const char *column)
{
    for (int i = 0; i < reader->header.count && i < reader->row.count; i++)
        if (strcmp(reader->header.fields[i], column) == 0)
            return reader->row.fields[i];
    stop("%s has a row without '%s'", reader->path, column);
}

double csv_number(const csv_reader *reader, const char *column)
{
    return number_or_stop(csv_text(reader, column), column);
}

void csv_close(csv_reader *reader)
{
    fclose(reader->file);
}
