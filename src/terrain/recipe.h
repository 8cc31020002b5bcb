/* All that decides a terrain's bytes: the caller's source and options, checked. */
#ifndef KNOLL_SRC_TERRAIN_RECIPE_H
#define KNOLL_SRC_TERRAIN_RECIPE_H

#include "core/layout.h"

#include <knoll/terrain.h>

typedef struct kn_recipe {
    kn_layout layout;
    /* `max_error` is in metres. The layout's copies of the other options are the ones to use. */
    knoll_terrain_options options;
} kn_recipe;

/* `normals` is what KNOLL_NORMALS_AUTO is to mean. */
knoll_status kn_recipe_adopt(kn_recipe *recipe, const knoll_source *source,
                             const knoll_terrain_options *options, knoll_normals normals,
                             knoll_error *error);

/* Leaves `recipe` alone if it fails. */
knoll_status kn_recipe_at_level(const kn_recipe *finest, uint32_t level, kn_recipe *recipe,
                                knoll_error *error);

static inline bool kn_recipe_is_plain_grid(const kn_recipe *recipe)
{
    return recipe->options.keep == 1.0;
}

/* Whether a bound has still to be found for `keep`. */
static inline bool kn_recipe_needs_bound(const kn_recipe *recipe)
{
    return recipe->options.keep > 0.0 && recipe->options.keep < 1.0;
}

#endif
