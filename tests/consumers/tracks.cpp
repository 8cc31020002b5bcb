#include "tracks.hpp"

#include <knoll/knoll.h>

#include <cmath>

extern "C" {
#include "support/check.h"
}

namespace
{

constexpr int COLUMNS = 129;
constexpr int ROWS = 97;
constexpr int CHUNK = 16;
/* No float holds it, so a chunk's far border and its neighbour's origin are rounded apart. */
constexpr double CELL = 1.3;
constexpr btScalar CHUNK_METRES = CHUNK * CELL;

template <typename T> std::shared_ptr<T> own(T *object, void (*destroy)(T *))
{
    return {object, destroy};
}

/* The heights last as long as this does, and so does the source. */
class height_map
{
  public:
    explicit height_map(const std::function<double(double x, double z)> &height_at)
    {
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                heights.push_back(static_cast<float>(height_at(column * CELL, row * CELL)));
        field.samples = heights.data();
        field.width = COLUMNS;
        field.height = ROWS;
        field.cell_size = CELL;
        assert_ok(knoll_heightfield_source(&field, &reader, nullptr));
    }

    const knoll_source *source() const
    {
        return &reader;
    }

  private:
    std::vector<float> heights;
    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    knoll_source reader = KNOLL_SOURCE_INIT;
};

/* A copy of a track's intact surface, to measure the ball against. */
class gauge
{
  public:
    explicit gauge(const std::vector<owned_mesh> &parts) : mesh(weld(parts))
    {
        knoll_bvh *made = nullptr;
        assert_ok(knoll_bvh_create(mesh.get(), KNOLL_CONVENTION_GLTF, nullptr, &made, nullptr));
        tree = own(made, knoll_bvh_destroy);
    }

    /* Looks down from the height `top`. */
    bearing under(const btVector3 &ball, double top) const
    {
        const knoll_ray ray = {sizeof ray, {ball.x(), top, ball.z()}, {0.0, -1.0, 0.0}, 1e3};
        knoll_hit hit = KNOLL_HIT_INIT;
        assert_ok(knoll_bvh_cast_ray(tree.get(), &ray, &hit, nullptr));
        assert_true(hit.is_hit);
        return {vector_of(hit.position), vector_of(hit.face_normal), btVector3(0, 0, 0), false};
    }

  private:
    owned_mesh mesh;
    std::shared_ptr<knoll_bvh> tree;
};

std::vector<owned_mesh> mesh_chunks(const knoll_source *source, uint32_t size, float max_error)
{
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.chunk_size = size;
    options.max_error = max_error;
    options.max_edge = 8.0;
    knoll_terrain *terrain = nullptr;
    assert_ok(knoll_terrain_create_from_source(source, &options, &terrain, nullptr));
    std::vector<owned_mesh> chunks;
    for (size_t i = 0; i < knoll_terrain_chunk_count(terrain); i++)
        chunks.push_back(shifted(*knoll_terrain_chunk(terrain, i)->mesh, btVector3(0, 0, 0)));
    knoll_terrain_destroy(terrain);
    return chunks;
}

course straight_course(const gauge &surface, const btVector3 &start, const btVector3 &goal)
{
    return {start, [=](const btVector3 &ball) {
                const btVector3 ahead(goal.x() - ball.x(), 0, goal.z() - ball.z());
                bearing here = surface.under(ball, 100.0);
                here.forward = ahead.normalized();
                here.has_arrived = ahead.length() < 1;
                return here;
            }};
}

/* `lane` is in metres to the right of the centre line. */
course road_course(const gauge &surface, const std::shared_ptr<knoll_road> &road, btScalar lane)
{
    constexpr double END_ROOM = 2.0;
    constexpr btScalar TURN_PER_METRE = 0.2F;
    const knoll_path *line = knoll_road_get_info(road.get())->centre_line;
    knoll_path_frame first = KNOLL_PATH_FRAME_INIT;
    assert_ok(knoll_path_frame_at(line, END_ROOM, &first, nullptr));
    return {vector_of(first.position) + lane * vector_of(first.right), [=](const btVector3 &ball) {
                const double point[3] = {ball.x(), ball.y(), ball.z()};
                knoll_path_frame frame = KNOLL_PATH_FRAME_INIT;
                assert_ok(knoll_path_frame_nearest(line, point, &frame, nullptr));
                const btVector3 right = vector_of(frame.right);
                const btScalar astray = lane - (ball - vector_of(frame.position)).dot(right);
                bearing here = surface.under(ball, frame.position[1] + 1.0);
                here.forward =
                    (vector_of(frame.forward) + TURN_PER_METRE * astray * right).normalized();
                here.has_arrived =
                    frame.distance > knoll_road_get_info(road.get())->length - END_ROOM;
                return here;
            }};
}

std::shared_ptr<knoll_road> fit_road(const knoll_source *ground, split how)
{
    const double points[] = {8, NAN, 40, 60, NAN, 66, 110, NAN, 60, 160, NAN, 85};
    const knoll_road_nodes nodes = {sizeof nodes, COUNT_OF(points) / 3, points, nullptr, nullptr};
    knoll_road *road = nullptr;
    assert_ok(knoll_road_create(ground, &nodes, nullptr, &road, nullptr));
    if (how == split::in_parts) {
        const knoll_classify_options classes = {sizeof classes, 8.0, 4.0, 10.0};
        assert_ok(knoll_road_classify(road, &classes, nullptr));
        assert_int_equal(knoll_road_get_info(road)->tunnels, 1);
        assert_int_equal(knoll_road_get_info(road)->bridges, 1);
    }
    return own(road, knoll_road_destroy);
}

} // namespace

track ground_track(double wave_height, split how)
{
    const height_map map([=](double x, double z) {
        return 20 - 0.04 * x + 0.02 * z + wave_height * std::sin(x / 15) * std::cos(z / 19);
    });
    track made;
    made.parts = mesh_chunks(map.source(), how == split::whole ? COLUMNS : CHUNK, 0.02F);
    const gauge surface(made.parts);
    made.courses = {straight_course(surface, {3, 0, 5}, {160, 0, 118}),
                    straight_course(surface, {160, 0, 30}, {5, 0, 90}),
                    straight_course(surface, {70, 0, 120}, {90, 0, 4}),
                    /* Along a border, and through the corners where four chunks meet. */
                    straight_course(surface, {3, 0, 2 * CHUNK_METRES}, {160, 0, 2 * CHUNK_METRES}),
                    straight_course(surface, {3, 0, 3}, {120, 0, 120})};
    return made;
}

track road_track(split how)
{
    const height_map map([](double x, double) {
        return 20 - 0.04 * x +
               18 *
                   (std::exp(-std::pow((x - 50) / 11, 2)) - std::exp(-std::pow((x - 118) / 11, 2)));
    });
    const std::shared_ptr<knoll_road> road = fit_road(map.source(), how);
    const knoll_road *roads[] = {road.get()};
    knoll_earthworks *earthworks = nullptr;
    assert_ok(knoll_earthworks_create(map.source(), roads, 1, nullptr, &earthworks, nullptr));
    knoll_roadway_options options = KNOLL_ROADWAY_OPTIONS_INIT;
    options.piece_length = how == split::whole ? 1e4 : 15.0;
    knoll_roadway *roadway = nullptr;
    assert_ok(knoll_roadway_create(earthworks, road.get(), &options, &roadway, nullptr));

    track made;
    for (size_t i = 0; i < knoll_roadway_piece_count(roadway); i++)
        made.parts.push_back(shifted(*knoll_roadway_piece(roadway, i)->mesh, btVector3(0, 0, 0)));
    /* So loose a bound would bring the ground through the road, but for the hard limits. */
    made.surroundings = weld(mesh_chunks(knoll_earthworks_source(earthworks), CHUNK, 1.0F));
    knoll_roadway_destroy(roadway);
    knoll_earthworks_destroy(earthworks);
    const gauge surface(made.parts);
    for (const btScalar lane : {-2.0F, 0.0F, 2.0F})
        made.courses.push_back(road_course(surface, road, lane));
    return made;
}

owned_mesh weld(const std::vector<owned_mesh> &parts)
{
    mesh_list meshes;
    meshes.reserve(parts.size());
    for (const owned_mesh &part : parts)
        meshes.push_back(part.get());
    knoll_mesh *welded = nullptr;
    assert_ok(knoll_mesh_create_collider(meshes.data(), meshes.size(), nullptr, &welded, nullptr));
    return own(welded, knoll_mesh_destroy);
}

owned_mesh shifted(const knoll_mesh &mesh, const btVector3 &shift)
{
    knoll_mesh_view view = knoll_mesh_as_view(&mesh);
    for (int axis = 0; axis < 3; axis++)
        view.origin[axis] += shift[axis];
    knoll_mesh *copy = nullptr;
    assert_ok(knoll_mesh_create(&view, nullptr, &copy, nullptr));
    return own(copy, knoll_mesh_destroy);
}
