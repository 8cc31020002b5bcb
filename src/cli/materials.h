/* What the library's own materials are called in files. */
#ifndef KNOLL_SRC_CLI_MATERIALS_H
#define KNOLL_SRC_CLI_MATERIALS_H

#include <knoll/base.h>

enum {
    MATERIAL_COUNT = KNOLL_MATERIAL_STRUCTURE + 1
};

/* By knoll_material. */
extern const char *const MATERIAL_NAMES[MATERIAL_COUNT];

#endif
