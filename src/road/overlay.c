/* Reading the ground as the earthworks leave it. */
#include "base/error.h"
#include "road/earthworks.h"

/* The floor under a road keeps its footings and piers in the ground. */
static void overlay_sample(const knoll_earthworks *works, size_t sample, const knoll_window *window,
                           size_t i)
{
    const kn_plot *plot = &works->plots[sample];
    if (isnan(plot->height))
        return;
    window->heights[i] = plot->is_hole ? NAN : plot->height;
    if (window->floors && plot->height != works->tiles.heights[sample]) {
        window->floors[i] = -INFINITY;
        window->ceilings[i] = INFINITY;
    }
    if (!window->floors || plot->is_hole || !kn_plot_is_limited(plot))
        return;
    const double clearance = works->options.clearance;
    const double sinks = plot->is_under_ground_stretch ? clearance : KN_PIER_SINKING;
    const double lowest =
        kn_max(plot->roof, plot->bed < INFINITY ? plot->height - sinks : -INFINITY);
    window->floors[i] = (float)kn_max(window->floors[i], lowest);
    window->ceilings[i] =
        (float)kn_min(window->ceilings[i], kn_max(plot->bed - 0.5 * clearance, plot->height));
    if (plot->is_rim)
        window->floors[i] = window->ceilings[i] = plot->height;
    window->hard[i] = 1;
}

static void overlay_tile(const knoll_earthworks *works, size_t tile, const knoll_window *window)
{
    const knoll_rect rect = window->rect;
    const kn_tile_key key = works->tiles.keys[tile];
    for (size_t i = 0; i < KN_TILE_SAMPLES; i++) {
        const int64_t x = key.x * KN_TILE_SIDE + (int64_t)(i % KN_TILE_SIDE) - rect.x;
        const int64_t z = key.z * KN_TILE_SIDE + (int64_t)(i / KN_TILE_SIDE) - rect.z;
        if (x >= 0 && z >= 0 && x < rect.width && z < rect.height)
            overlay_sample(works, tile * KN_TILE_SAMPLES + i, window,
                           (size_t)z * window->stride + (size_t)x);
    }
}

knoll_status kn_earthworks_read(void *user, const knoll_window *window, knoll_error *error)
{
    const knoll_earthworks *works = user;
    const kn_tiles *tiles = &works->tiles;
    knoll_window under = *window;
    if (!tiles->source.has_limits) {
        under.floors = under.ceilings = NULL;
        under.hard = NULL;
    }
    KN_TRY(tiles->source.read(tiles->source.user, &under, error));

    const knoll_rect rect = window->rect;
    const int64_t last_column = kn_tile_of(rect.x + rect.width - 1);
    for (int64_t z = kn_tile_of(rect.z); z <= kn_tile_of(rect.z + rect.height - 1); z++)
        for (size_t tile = kn_tiles_seek(tiles, (kn_tile_key){kn_tile_of(rect.x), z});
             tile < tiles->count && tiles->keys[tile].z == z && tiles->keys[tile].x <= last_column;
             tile++)
            if (works->is_changed[tile])
                overlay_tile(works, tile, window);
    return KNOLL_OK;
}

double kn_lowest_ground(const knoll_earthworks *works, kn_vector point)
{
    const kn_spot spot = kn_spot_of(&works->tiles, point);
    double lowest = NAN;
    for (int corner = 0; corner < 4; corner++) {
        const size_t sample = kn_tiles_find(&works->tiles, (int64_t)floor(spot.x) + corner % 2,
                                            (int64_t)floor(spot.z) + corner / 2);
        if (sample != SIZE_MAX && !isnan(works->plots[sample].height))
            lowest = kn_min(lowest, works->plots[sample].height);
    }
    return lowest;
}
