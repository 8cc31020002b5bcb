#include "scratch.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];

static void remove_folder(void)
{
    DIR *listing = opendir(folder);
    require(listing != NULL);
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

const char *store(const char *name, const void *data, size_t size)
{
    static char path[PATH_MAX + NAME_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/knoll-fuzz-XXXXXX", parent ? parent : "/tmp");
        require(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    /* Some file systems flush a file that is truncated and written again. */
    unlink(path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

void require_that(bool holds, const char *text)
{
    if (holds)
        return;
    (void)fprintf(stderr, "This does not hold: %s\n", text);
    abort();
}

bool succeeded(knoll_status status, const knoll_error *error)
{
    require(status == KNOLL_OK || (error->status == status && error->message[0]));
    return status == KNOLL_OK;
}
