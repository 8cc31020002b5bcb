/* What tells one engine's meshes from another's. */
#ifndef KNOLL_SRC_BASE_CONVENTION_H
#define KNOLL_SRC_BASE_CONVENTION_H

#include <knoll/base.h>

typedef struct kn_convention {
    /* East is always +X. These are the other two axes: 1 for Y and 2 for Z. */
    int up_axis, row_axis;
    /* Rows and V grow northwards, along +row_axis, instead of southwards. */
    bool rows_run_north;
    /* The front of triangle a, b, c is opposite to cross(b - a, c - a). */
    bool front_opposes_cross;
    /* The bitangent points along growing V, instead of against it. */
    bool bitangent_follows_v;
} kn_convention;

knoll_status kn_check_convention(knoll_convention convention, const char *name, knoll_error *error);

/* The convention must have been checked. */
const kn_convention *kn_convention_of(knoll_convention convention);

#endif
