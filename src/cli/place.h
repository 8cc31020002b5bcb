/* A map's place in the world, in the one form that every verb prints and writes. */
#ifndef KNOLL_SRC_CLI_PLACE_H
#define KNOLL_SRC_CLI_PLACE_H

#include <knoll/io.h>

#include <jansson.h>

/* JSON's null for a map that has none; NULL if memory ran out. */
json_t *place_as_json(const knoll_place *place);

#endif
