/* Choosing the samples of a border that become vertices. */
#ifndef KNOLL_SRC_SEAM_THIN_H
#define KNOLL_SRC_SEAM_THIN_H

#include "core/patch.h"

/*
 * Writes 1 or 0 for each sample of the line. Both neighbours run this on the same samples in the
 * same direction, so they agree. `spare_share` of the bound is left to the samples beside it.
 */
void kn_thin_line(const kn_patch *patch, const kn_line *line, double spare_share, uint8_t *pins);

#endif
