#include "scenario.h"

#include "bake.h"

scenario scenario_create(int index)
{
    scenario one;
    const ground_kind kind = 1 + index % (GROUND_KIND_COUNT - 1);
    one.land = ground_create(kind, index, 61 - 3 * index, 25 + 2 * index);
    one.land.field.cell_size_z = 0.7;
    if (index % 4 == 1)
        ground_add_limits(&one.land, index, 0.2F);
    if (index % 4 >= 2)
        ground_add_holes(&one.land, index);
    one.options = options_for(2 + 2 * index, index == 7 ? 0.0F : 0.6F);
    one.options.effort = (index + index / 6) % 3;
    one.options.normals = index % 5 ? KNOLL_NORMALS_MESH : KNOLL_NORMALS_SAMPLES;
    one.options.convention = index / 2 % 5;
    one.options.tangents = index % 2;
    one.options.keep = index == 4 ? 1.0 : 0.0;
    one.fingerprint = take_fingerprint(bake(&one.land, &one.options));
    return one;
}
