/* A ball that is steered over static meshes in Bullet. Y is up. */
#ifndef KNOLL_TESTS_ROLLING_HPP
#define KNOLL_TESTS_ROLLING_HPP

#include <knoll/base.h>

#include <LinearMath/btVector3.h>

#include <functional>
#include <vector>

constexpr btScalar BALL_RADIUS = 0.5F;

/* What is done about contacts with the edges between triangles. */
enum class edges {
    raw,
    /* btGenerateInternalEdgeInfo and btAdjustInternalEdgeContacts turn the contact's normal. */
    turned,
    /* The same, and then its point is moved to where that normal meets the ball. */
    corrected
};

struct physics {
    edges treatment;
    /* Of the ball, in metres a second. */
    btScalar speed;
    int steps_per_second;
};

/* The intended surface under the ball, and where to go from there. */
struct bearing {
    btVector3 point, normal, forward;
    bool has_arrived;
};

struct course {
    btVector3 start;
    std::function<bearing(const btVector3 &ball)> bearing_at;
};

struct ride {
    bool has_arrived;
    /* The most metres by which the ball left the intended surface, and sank into it. */
    double jump, dip;
};

btVector3 vector_of(const double values[3]);

using mesh_list = std::vector<const knoll_mesh *>;

/* Each mesh is a body. It ends on arrival, or when the ball has fallen through or is stuck. */
ride roll(const mesh_list &bodies, const physics &rules, const course &way);

#endif
