#include "scene.h"

#include <stdlib.h>

#define GROUP 16
#define MAX_NODES 16
#define SKY 4000.0

/* From an engine's axes, or back to them. */
static point swap_axes(const scene *view, point p)
{
    const knoll_convention axes = view->options.convention;
    return axes == KNOLL_CONVENTION_UNREAL || axes == KNOLL_CONVENTION_BLENDER
               ? (point){p.x, p.z, p.y}
               : p;
}

scene scene_on(ground land)
{
    return (scene){.land = land,
                   .nodes = KNOLL_ROAD_NODES_INIT,
                   .options = KNOLL_ROAD_OPTIONS_INIT,
                   .digging = KNOLL_EARTHWORKS_OPTIONS_INIT,
                   .paving = KNOLL_ROADWAY_OPTIONS_INIT,
                   .meshing = KNOLL_TERRAIN_OPTIONS_INIT};
}

knoll_status scene_fit(scene *view, const point *nodes, size_t count)
{
    double positions[3 * MAX_NODES];
    assert_true(count <= MAX_NODES);
    for (size_t i = 0; i < count; i++) {
        const point node = swap_axes(view, nodes[i]);
        positions[3 * i] = node.x;
        positions[3 * i + 1] = node.y;
        positions[3 * i + 2] = node.z;
    }
    knoll_road_nodes given = view->nodes;
    given.positions = positions;
    given.count = count;
    const knoll_source source = ground_source(&view->land);
    knoll_road_destroy(view->road);
    const knoll_status status =
        knoll_road_create(&source, &given, &view->options, &view->road, &view->error);
    view->info = knoll_road_get_info(view->road);
    return status;
}

void scene_dig(scene *view)
{
    const knoll_source source = ground_source(&view->land);
    const knoll_road *roads[] = {view->road};
    assert_ok(knoll_earthworks_create(&source, roads, 1, &view->digging, &view->works, NULL));
    view->dug = ground_create(GROUND_FLAT, 0, (int)source.width, (int)source.height);
    view->dug.field = view->land.field;
    view->dug.field.samples = view->dug.heights;
    assert_ok(knoll_source_read(knoll_earthworks_source(view->works),
                                &(knoll_rect){0, 0, source.width, source.height}, view->dug.heights,
                                NULL));
}

static void add_corner(soup *faces, int corner, point p)
{
    point *box = faces->boxes[faces->count / GROUP];
    if (faces->count % GROUP == 0 && corner == 0)
        box[0] = box[1] = p;
    box[0] = (point){fmin(box[0].x, p.x), 0.0, fmin(box[0].z, p.z)};
    box[1] = (point){fmax(box[1].x, p.x), 0.0, fmax(box[1].z, p.z)};
    faces->faces[faces->count].corners[corner] = p;
}

static void add_mesh(const scene *view, soup *faces, const knoll_mesh *mesh)
{
    const size_t room = faces->count + mesh->index_count / 3 + 1;
    face *more_faces = realloc(faces->faces, room * sizeof(face));
    void *more_boxes = realloc(faces->boxes, (room / GROUP + 1) * sizeof(point[2]));
    if (!more_faces || !more_boxes)
        abort();
    faces->faces = more_faces;
    faces->boxes = more_boxes;
    const bool flips = view->options.convention == KNOLL_CONVENTION_GODOT ||
                       view->options.convention == KNOLL_CONVENTION_BLENDER;
    for (uint32_t part = 0; part < mesh->submesh_count; part++) {
        const knoll_submesh run = mesh->submeshes[part];
        for (uint32_t i = run.first_index; i < run.first_index + run.index_count; i += 3) {
            for (int k = 0; k < 3; k++) {
                const float *p =
                    mesh->positions + 3 * (size_t)mesh->indices[i + (flips ? 2 - k : k)];
                const double *o = mesh->origin;
                add_corner(faces, k,
                           swap_axes(view, (point){o[0] + p[0], o[1] + p[1], o[2] + p[2]}));
            }
            faces->faces[faces->count++].material = run.material;
        }
    }
}

void scene_mesh(scene *view)
{
    view->meshing.threads = 1;
    view->meshing.convention = view->options.convention;
    assert_ok(knoll_terrain_create_from_source(knoll_earthworks_source(view->works), &view->meshing,
                                               &view->terrain, NULL));
    if (knoll_roadway_create(view->works, view->road, &view->paving, &view->roadway, &view->error))
        fail_msg("%s", view->error.message);
    for (size_t i = 0; i < knoll_terrain_chunk_count(view->terrain); i++)
        add_mesh(view, &view->terrain_faces, knoll_terrain_chunk(view->terrain, i)->mesh);
    for (size_t i = 0; i < knoll_roadway_piece_count(view->roadway); i++)
        add_mesh(view, &view->road_faces, knoll_roadway_piece(view->roadway, i)->mesh);
}

void scene_destroy(scene *view)
{
    free(view->terrain_faces.faces);
    free(view->terrain_faces.boxes);
    free(view->road_faces.faces);
    free(view->road_faces.boxes);
    knoll_terrain_destroy(view->terrain);
    knoll_roadway_destroy(view->roadway);
    knoll_earthworks_destroy(view->works);
    knoll_road_destroy(view->road);
    ground_destroy(&view->dug);
    ground_destroy(&view->land);
}

point road_point(const scene *view, double distance, double right, double up)
{
    knoll_path_frame frame = KNOLL_PATH_FRAME_INIT;
    assert_ok(knoll_path_frame_at(view->info->centre_line, distance, &frame, NULL));
    point p = swap_axes(view, (point){frame.position[0] + right * frame.right[0],
                                      frame.position[1] + right * frame.right[1],
                                      frame.position[2] + right * frame.right[2]});
    p.y += up;
    return p;
}

static point minus(point a, point b)
{
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double volume(point a, point b, point c)
{
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

static void try_face(const point corners[3], point from, point way, hit *first)
{
    const point a = minus(corners[0], from);
    const point b = minus(corners[1], from);
    const point c = minus(corners[2], from);
    const double u = volume(way, a, b);
    const double v = volume(way, b, c);
    const double w = volume(way, c, a);
    if ((u < 0.0 || v < 0.0 || w < 0.0) && (u > 0.0 || v > 0.0 || w > 0.0))
        return;
    const double share = volume(a, b, c) / (u + v + w);
    if (share >= 0.0 && share <= 1.0 && share < first->share)
        *first = (hit){share, u + v + w > 0.0};
}

hit first_hit(const soup *faces, point from, point to)
{
    const point low = {fmin(from.x, to.x), 0.0, fmin(from.z, to.z)};
    const point high = {fmax(from.x, to.x), 0.0, fmax(from.z, to.z)};
    hit first = {INFINITY, false};
    for (size_t start = 0; start < faces->count; start += GROUP) {
        const point *box = faces->boxes[start / GROUP];
        if (box[0].x > high.x || box[1].x < low.x || box[0].z > high.z || box[1].z < low.z)
            continue;
        for (size_t i = start; i < start + GROUP && i < faces->count; i++)
            try_face(faces->faces[i].corners, from, minus(to, from), &first);
    }
    return first;
}

double terrain_height(const scene *view, point at)
{
    const hit top =
        first_hit(&view->terrain_faces, (point){at.x, SKY, at.z}, (point){at.x, -SKY, at.z});
    return top.share <= 1.0 ? SKY - 2.0 * SKY * top.share : NAN;
}
