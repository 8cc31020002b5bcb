/* Generated ground and roads, each with the courses that a ball takes over it. */
#ifndef KNOLL_TESTS_TRACKS_HPP
#define KNOLL_TESTS_TRACKS_HPP

#include "rolling.hpp"

#include <memory>

using owned_mesh = std::shared_ptr<knoll_mesh>;

struct track {
    /* The chunks, or the pieces of the road. */
    std::vector<owned_mesh> parts;
    /* The ground round a road, welded. Null if there is no road. */
    owned_mesh surroundings;
    std::vector<course> courses;
};

enum class split {
    /* One mesh, with no border or join. */
    whole,
    in_parts
};

/* A tilted plane with waves of so many metres. In parts, it is 8 x 6 chunks. */
track ground_track(double wave_height, split how);

/* A winding road over a ridge and a valley. In parts, it has a tunnel and a bridge there. */
track road_track(split how);

owned_mesh weld(const std::vector<owned_mesh> &parts);

owned_mesh shifted(const knoll_mesh &mesh, const btVector3 &shift);

#endif
