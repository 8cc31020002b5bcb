#include "spread.h"

#include <math.h>

spread spread_of(const double *values, int count)
{
    spread found = {NAN, NAN, NAN, 0};
    double logarithms = 0.0;
    for (int i = 0; i < count; i++) {
        /* A 0, such as the error on flat ground, would make any geometric mean 0. */
        if (!isfinite(values[i]) || values[i] <= 0.0)
            continue;
        logarithms += log(values[i]);
        found.count++;
        found.smallest = fmin(found.smallest, values[i]);
        found.largest = fmax(found.largest, values[i]);
    }
    if (found.count > 0)
        found.mean = exp(logarithms / found.count);
    return found;
}
