/* The things that the command can do. */
#ifndef KNOLL_SRC_CLI_VERBS_H
#define KNOLL_SRC_CLI_VERBS_H

#include <knoll/base.h>

typedef struct verb_spec {
    const char *name;
    /* What the one argument that is no flag stands for, such as HEIGHTMAP. */
    const char *operand;
    const char *summary;
    const char *example;
    /* `arguments` are those after the verb, up to a NULL. KNOLL_ERROR_ARGUMENT means bad usage. */
    knoll_status (*run)(char **arguments, knoll_error *error);
} verb_spec;

extern const verb_spec BAKE, INFO, SIMPLIFY, SWEEP;

#endif
