/* Which way triangles in the plane turn, and which of them are neighbours. */
#ifndef KNOLL_SRC_SWEEP_PROFILE_WINDING_H
#define KNOLL_SRC_SWEEP_PROFILE_WINDING_H

#include <knoll/base.h>

#define KN_NO_TWIN UINT32_MAX
/* Another triangle lies on the same side of the edge. */
#define KN_CROWDED_EDGE (UINT32_MAX - 1)

/* Exactly: 1 if a, b, c run anticlockwise, -1 if clockwise, and 0 if they are in line. */
int kn_winding(const float a[2], const float b[2], const float c[2]);

/* By x, and then by y. */
static inline bool kn_is_left_of(const float a[2], const float b[2])
{
    return a[0] != b[0] ? a[0] < b[0] : a[1] < b[1];
}

static inline bool kn_is_same_place(const float a[2], const float b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

/* An edge is numbered as the index at which it starts. */
static inline uint32_t kn_edge_after(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

/* For each edge, the one that runs the other way. The caller releases it. NULL without memory. */
uint32_t *kn_find_twins(const uint32_t *indices, uint32_t count, const knoll_allocator *allocator);

#endif
