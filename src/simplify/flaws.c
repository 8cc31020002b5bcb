#include "simplify/flaws.h"

#include "simplify/scan.h"
#include "simplify/tin.h"

static bool is_too_long(const kn_patch *patch, kn_point from, kn_point to)
{
    const double longest = patch->edges.longest;
    return longest > 0.0 && kn_squared_distance(from, to) > 2 &&
           kn_edge_length(&patch->edges, to.x - from.x, (double)to.y - from.y, to.z - from.z) >
               longest;
}

bool kn_edge_is_flawed(const kn_patch *patch, kn_point from, kn_point to)
{
    return is_too_long(patch, from, to);
}

/* No vertex lies inside a Delaunay triangle's circle, so a sample there is still free. */
static bool try_cure(const kn_patch *patch, const kn_point corners[3], int32_t x, int32_t z,
                     kn_point *cure)
{
    *cure = (kn_point){(int16_t)x, (int16_t)z, 0.0F};
    return x > 0 && z > 0 && x < patch->cells_x && z < patch->cells_z &&
           kn_circle_holds(corners[0], corners[1], corners[2], *cure) &&
           kn_patch_ground_around(patch, x, z) == 4;
}

static bool find_cure_at_middle(const kn_patch *patch, const kn_point corners[3], kn_point from,
                                kn_point to, kn_point *cure)
{
    static const int32_t AROUND[][2] = {{0, 0}, {1, 1}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    for (size_t i = 0; i < sizeof AROUND / sizeof *AROUND; i++)
        if (try_cure(patch, corners, (from.x + to.x) / 2 + AROUND[i][0],
                     (from.z + to.z) / 2 + AROUND[i][1], cure))
            return true;
    return false;
}

bool kn_find_cure(const kn_patch *patch, const kn_point corners[3], kn_point *cure)
{
    for (int i = 0; i < 3; i++) {
        const kn_point from = corners[i];
        const kn_point to = corners[(i + 1) % 3];
        if (is_too_long(patch, from, to) && find_cure_at_middle(patch, corners, from, to, cure))
            return true;
    }
    return false;
}
