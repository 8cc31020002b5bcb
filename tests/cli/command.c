#include "command.h"

#include "support/random.h"

#include <fcntl.h>
#include <png.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void become_command(const command *run, const char *arguments)
{
    char line[512];
    char *words[32] = {"knoll"};
    (void)snprintf(line, sizeof line, "%s", arguments);
    for (size_t i = 1; i + 1 < COUNT_OF(words); i++)
        words[i] = strtok(i == 1 ? line : NULL, " ");

    dup2(run->broken_output ? open(".", O_RDONLY) : fileno(run->streams[0]), STDOUT_FILENO);
    dup2(fileno(run->streams[1]), STDERR_FILENO);
    if (run->file_limit)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){run->file_limit, run->file_limit});
    /* A test that is run in the background or under nohup inherits these as ignored. */
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGHUP, SIG_DFL);
    execv(KNOLL_COMMAND, words);
    _exit(127);
}

void start_command(command *run, const char *arguments)
{
    for (int i = 0; i < 2; i++) {
        run->streams[i] = tmpfile();
        assert_non_null(run->streams[i]);
    }
    run->process = fork();
    assert_true(run->process >= 0);
    if (run->process == 0)
        become_command(run, arguments);
}

static void collect(FILE *stream, char *text, size_t room)
{
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    text[fread(text, 1, room - 1, stream)] = '\0';
    assert_int_equal(fclose(stream), 0);
}

void finish_command(command *run)
{
    int status;
    assert_int_equal(waitpid(run->process, &status, 0), run->process);
    run->code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    collect(run->streams[0], run->output, sizeof run->output);
    collect(run->streams[1], run->messages, sizeof run->messages);
}

command run_command(const char *arguments)
{
    command run = {0};
    start_command(&run, arguments);
    finish_command(&run);
    return run;
}

json_t *run_for_json(const char *arguments)
{
    const command run = run_command(arguments);
    if (run.code != 0)
        fail_msg("knoll %s gave %d: %s", arguments, run.code, run.messages);
    json_t *object = json_loads(run.output, JSON_REJECT_DUPLICATES, NULL);
    assert_true(json_is_object(object));
    return object;
}

void assert_holds(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" is not in: %s", words, text);
}

void write_hills(void)
{
    uint16_t values[70 * 38];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = random_int(&seed, 0, UINT16_MAX);
    write_png("hills.png", (png_shape){70, 38, 16, PNG_COLOR_TYPE_GRAY, 0}, values);
}
