#include "outcome.h"

#include <math.h>

double relative_triangles(const comparison *all, const outcome *own, int row)
{
    return own->shape.triangles / all->triangles.cases[row];
}

double relative_time(const comparison *all, const outcome *own, int row)
{
    return own->seconds / all->seconds.cases[row];
}

double relative_error(const comparison *all, const outcome *own, int row)
{
    const float bound = all->list->cases[row].max_error;
    return bound > 0.0F ? own->shape.error / bound : NAN;
}

spread figure_spread(const comparison *all, const mesher_outcomes *mesher, figure_fn figure)
{
    double values[MAX_CASES];
    for (int row = 0; row < all->list->count; row++)
        values[row] = figure(all, &mesher->cases[row], row);
    return spread_of(values, all->list->count);
}
