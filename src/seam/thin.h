/* Choosing the samples of a border that become vertices. */
#ifndef KNOLL_SRC_SEAM_THIN_H
#define KNOLL_SRC_SEAM_THIN_H

#include "core/patch.h"

typedef struct kn_thinning {
    /* The share of the bound that is left to the samples beside the line. */
    double spare_share;
    /* Quicker than finding the fewest pins. */
    bool is_greedy;
} kn_thinning;

/*
 * Writes 1 or 0 for each sample of the line. Both neighbours run this on the same samples in the
 * same direction, so they agree.
 */
void kn_thin_line(const kn_patch *patch, const kn_line *line, kn_thinning how, uint8_t *pins);

#endif
