/**
 * What neighbouring chunks share: the vertices along their border, and the normals there.
 */
#ifndef KNOLL_SEAM_H
#define KNOLL_SEAM_H

#include <knoll/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Borders --------------------------------------------------------------------------------- */

/**
 * Chooses the fewest samples of a border whose polyline stays within `max_error` of all the others,
 * and inside the source's floors and ceilings. Both ends are kept, and so is each sample where a
 * cell on either side changes between ground and hole. Both neighbours get the same answer.
 *
 * `border` is one row or one column of the map, from 2 to KNOLL_MAX_CHUNK_SIZE + 1 samples long.
 * `pins` gets a value for each of them: 1 if it is kept, else 0.
 */
KNOLL_API knoll_status knoll_thin_border(const knoll_source *source, const knoll_rect *border,
                                         float max_error, const knoll_allocator *allocator,
                                         uint8_t *pins, knoll_error *error);

#ifdef __cplusplus
}
#endif

#endif
