#include "child.h"

#include "stop.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    READ_END,
    WRITE_END
};

/* A later child must not inherit an end, or this one would never see its input close. */
static void open_pipe(int ends[2])
{
    if (pipe(ends) != 0 || fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC) != 0)
        stop("cannot open a pipe");
}

bool child_start(child *program, const char *const *arguments, bool with_errors)
{
    int input[2], output[2];
    open_pipe(input);
    open_pipe(output);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[READ_END], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[WRITE_END], STDOUT_FILENO);
    if (with_errors)
        posix_spawn_file_actions_adddup2(&actions, output[WRITE_END], STDERR_FILENO);

    /* posix_spawnp changes no argument, but was declared before there was `const`. */
    char *const *list;
    memcpy(&list, &arguments, sizeof list);
    const int failure = posix_spawnp(&program->id, *arguments, &actions, NULL, list, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[READ_END]);
    close(output[WRITE_END]);
    if (failure) {
        close(input[WRITE_END]);
        close(output[READ_END]);
        errno = failure;
        return false;
    }
    program->input = fdopen(input[WRITE_END], "w");
    program->output = fdopen(output[READ_END], "r");
    if (!program->input || !program->output)
        stop("out of memory");
    return true;
}

bool child_finish(child *program)
{
    fclose(program->input);
    fclose(program->output);
    int status;
    return waitpid(program->id, &status, 0) == program->id && WIFEXITED(status) &&
           WEXITSTATUS(status) == 0;
}
