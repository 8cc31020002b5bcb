/* A profile as it is typed: a built-in with its size, or a file. */
#ifndef KNOLL_SRC_CLI_PROFILES_H
#define KNOLL_SRC_CLI_PROFILES_H

#include <knoll/io.h>

/* `text` is the value of `flag`. `options->profile` is not NULL. */
knoll_status make_profile(const char *flag, const char *text,
                          const knoll_profile_file_options *options, knoll_profile **profile,
                          knoll_error *error);

#endif
