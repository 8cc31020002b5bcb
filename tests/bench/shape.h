/* What a terrain's triangles are like, apart from keeping the bound. */
#ifndef KNOLL_BENCH_SHAPE_H
#define KNOLL_BENCH_SHAPE_H

#include "cases.h"

typedef struct terrain_shape {
    double triangles;
    /* Triangles whose longest side is over 20 times the height on it, seen from above, in cells. */
    double slivers;
    /* The furthest that the mesh is, at a cell's centre, outside the range between the cell's two
     * diagonals. In metres. */
    double centre_error;
} terrain_shape;

terrain_shape shape_measure(const bench_case *subject, const knoll_terrain *terrain);

#endif
