/* What a triangle must meet between the samples, where the scans do not look. */
#ifndef KNOLL_SRC_SIMPLIFY_BETWEEN_H
#define KNOLL_SRC_SIMPLIFY_BETWEEN_H

#include "core/patch.h"
#include "core/surface.h"

/*
 * A narrow triangle can pass between the samples, and stand far above or below the ground there.
 * False if one is more than twice the bound from both diagonals of a cell whose centre it covers.
 */
bool kn_holds_between_samples(const kn_patch *patch, kn_point a, kn_point b, kn_point c);

#endif
