/* Runs the knoll command in the working folder. Its arguments are words with spaces between. */
#ifndef KNOLL_TESTS_COMMAND_H
#define KNOLL_TESTS_COMMAND_H

#include "io/files.h"
#include "io/glb.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct command {
    /* Set before starting: the bytes that a file may have, or 0; and a failing standard output. */
    size_t file_limit;
    bool broken_output;
    pid_t process;
    FILE *streams[2];
    /* The exit code, or minus the signal that ended it. */
    int code;
    char output[8192], messages[8192];
} command;

void start_command(command *run, const char *arguments);
void finish_command(command *run);
command run_command(const char *arguments);

/* The command must succeed, and print nothing but a JSON object, which the caller releases. */
json_t *run_for_json(const char *arguments);

void assert_holds(const char *text, const char *words);

/* Writes hills.png: 70 x 38 samples of 16-bit noise. */
void write_hills(void);

#endif
