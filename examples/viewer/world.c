#include "world.h"

#include <math.h>
#include <stdlib.h>

/* In cells, so that a road suits any map. */
static const double ROAD_WIDTH = 2.0, TUNNEL_DEPTH = 5.0, BRIDGE_HEIGHT = 2.5;

knoll_status open_world(world *land, const knoll_source *map, knoll_terrain_options options,
                        knoll_error *error)
{
    land->heights = calloc((size_t)map->width, (size_t)map->height * sizeof(float));
    if (!land->heights)
        return knoll_error_set(error, KNOLL_ERROR_MEMORY, "out of memory for the heights");
    TRY(knoll_source_read(map, &(knoll_rect){0, 0, map->width, map->height}, land->heights, error));

    land->field = (knoll_heightfield)KNOLL_HEIGHTFIELD_INIT;
    land->field.samples = land->heights;
    land->field.width = map->width;
    land->field.height = map->height;
    land->field.cell_size = map->cell_size;
    land->field.cell_size_z = map->cell_size_z > 0.0 ? map->cell_size_z : map->cell_size;
    land->ground = (knoll_source)KNOLL_SOURCE_INIT;
    TRY(knoll_heightfield_source(&land->field, &land->ground, error));

    /* With one origin for all, the GPU rounds a shared vertex alike in each of its meshes. */
    options.space = KNOLL_SPACE_WORLD;
    knoll_lod_options tree = KNOLL_LOD_OPTIONS_INIT;
    tree.terrain = &options;
    return knoll_lod_create(&land->ground, &tree, &land->lod, error);
}

knoll_status update_world(world *land, const camera *eye, double seconds, knoll_error *error)
{
    double planes[FRUSTUM_SIDES][4];
    const knoll_lod_camera view = camera_view(eye, planes);
    TRY(knoll_lod_update(land->lod, &view, seconds, error));
    return mirror_frame(knoll_lod_get_frame(land->lod), error);
}

static void release_road(const laid_road *road)
{
    for (size_t i = 0; road->pieces && i < knoll_roadway_piece_count(road->roadway); i++)
        release_mesh(road->pieces[i]);
    free(road->pieces);
    knoll_roadway_destroy(road->roadway);
    knoll_earthworks_destroy(road->earthworks);
    knoll_road_destroy(road->line);
}

static knoll_status lay_road(const world *land, laid_road *road, knoll_error *error)
{
    if (land->road_point_count < 2)
        return KNOLL_OK;
    const double cell = land->field.cell_size;
    knoll_road_nodes nodes = KNOLL_ROAD_NODES_INIT;
    nodes.count = land->road_point_count;
    nodes.positions = &land->road_points[0][0];
    knoll_road_options options = KNOLL_ROAD_OPTIONS_INIT;
    options.width = ROAD_WIDTH * cell;
    TRY(knoll_road_create(&land->ground, &nodes, &options, &road->line, error));

    knoll_classify_options classes = KNOLL_CLASSIFY_OPTIONS_INIT;
    classes.tunnel_depth = TUNNEL_DEPTH * cell;
    classes.bridge_height = BRIDGE_HEIGHT * cell;
    TRY(knoll_road_classify(road->line, &classes, error));
    const knoll_road *line = road->line;
    TRY(knoll_earthworks_create(&land->ground, &line, 1, NULL, &road->earthworks, error));
    TRY(knoll_roadway_create(road->earthworks, line, NULL, &road->roadway, error));

    const size_t count = knoll_roadway_piece_count(road->roadway);
    road->pieces = calloc(count, sizeof(gpu_mesh *));
    bool uploaded = road->pieces != NULL;
    for (size_t i = 0; uploaded && i < count; i++) {
        road->pieces[i] = upload_mesh(knoll_roadway_piece(road->roadway, i)->mesh);
        uploaded = road->pieces[i] != NULL;
    }
    return uploaded ? KNOLL_OK
                    : knoll_error_set(error, KNOLL_ERROR_MEMORY, "out of memory for the road");
}

static knoll_rect take_in_road(knoll_rect rect, const laid_road *road)
{
    if (!road->earthworks)
        return rect;
    const knoll_rect own = knoll_earthworks_get_info(road->earthworks)->changed;
    if (rect.width == 0 || own.width == 0)
        return rect.width == 0 ? own : rect;
    const int64_t x = rect.x < own.x ? rect.x : own.x, z = rect.z < own.z ? rect.z : own.z;
    const int64_t east = rect.x + rect.width, own_east = own.x + own.width;
    const int64_t south = rect.z + rect.height, own_south = own.z + own.height;
    return (knoll_rect){x, z, (east > own_east ? east : own_east) - x,
                        (south > own_south ? south : own_south) - z};
}

/* A road is fitted to the ground under it, so each edit ends by laying it anew. */
static knoll_status end_edit(world *land, knoll_rect changed, knoll_error *error)
{
    laid_road road = {0};
    knoll_status status = lay_road(land, &road, error);
    if (status == KNOLL_OK) {
        const knoll_rect all = take_in_road(take_in_road(changed, &land->road), &road);
        const knoll_source *source =
            road.earthworks ? knoll_earthworks_source(road.earthworks) : &land->ground;
        status = knoll_lod_end_edit(land->lod, source, &all, error);
    }
    if (status != KNOLL_OK) {
        release_road(&road);
        knoll_lod_end_edit(land->lod, NULL, &changed, NULL);
        return status;
    }
    release_road(&land->road);
    land->road = road;
    return KNOLL_OK;
}

knoll_status raise_ground(world *land, double x, double z, double radius, double rise,
                          knoll_error *error)
{
    const knoll_heightfield *field = &land->field;
    const int64_t west = (int64_t)fmax((x - radius) / field->cell_size, 0.0);
    const int64_t north = (int64_t)fmax((z - radius) / field->cell_size_z, 0.0);
    const int64_t east = (int64_t)fmin((x + radius) / field->cell_size + 1, (double)field->width);
    const int64_t south =
        (int64_t)fmin((z + radius) / field->cell_size_z + 1, (double)field->height);

    TRY(knoll_lod_begin_edit(land->lod, error));
    for (int64_t row = north; row < south; row++) {
        for (int64_t column = west; column < east; column++) {
            const double away =
                hypot((double)column * field->cell_size - x, (double)row * field->cell_size_z - z);
            const double inside = fmax(1.0 - away * away / (radius * radius), 0.0);
            land->heights[row * field->width + column] += (float)(rise * inside * inside);
        }
    }
    return end_edit(land, (knoll_rect){west, north, east - west, south - north}, error);
}

static knoll_status use_road_points(world *land, size_t count, knoll_error *error)
{
    TRY(knoll_lod_begin_edit(land->lod, error));
    const size_t before = land->road_point_count;
    land->road_point_count = count;
    const knoll_status status = end_edit(land, (knoll_rect){0}, error);
    if (status != KNOLL_OK)
        land->road_point_count = before;
    return status;
}

knoll_status extend_road(world *land, double x, double z, knoll_error *error)
{
    if (land->road_point_count == MAX_ROAD_POINTS)
        return knoll_error_set(error, KNOLL_ERROR_LIMIT, "the road has all its %d points",
                               MAX_ROAD_POINTS);
    double *point = land->road_points[land->road_point_count];
    point[0] = x;
    point[1] = NAN;
    point[2] = z;
    return use_road_points(land, land->road_point_count + 1, error);
}

knoll_status shorten_road(world *land, knoll_error *error)
{
    const size_t count = land->road_point_count;
    return count > 0 ? use_road_points(land, count - 1, error) : KNOLL_OK;
}

void close_world(world *land)
{
    if (land->lod)
        release_frame(knoll_lod_get_frame(land->lod));
    knoll_lod_destroy(land->lod);
    release_road(&land->road);
    free(land->heights);
}
