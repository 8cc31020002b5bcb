/* What each engine expects of a mesh, written down apart from the library's own table. */
#ifndef KNOLL_TESTS_ENGINES_H
#define KNOLL_TESTS_ENGINES_H

#include <knoll/base.h>

enum {
    ENGINE_COUNT = 5
};

typedef struct engine {
    double up[3], north[3];
    bool clockwise;
    /* The bitangent points to the bottom of the picture, as for DirectX normal maps. */
    bool green_down;
    bool v_starts_at_top;
} engine;

/* By knoll_convention. */
extern const engine ENGINES[ENGINE_COUNT];

/* How far a vector reaches along an axis. */
double reach_along(const float *vector, const double axis[3]);

/*
 * For ground with a picture laid on it north up: the engine draws every triangle from above, the
 * normals point up, and the tangents, if any, are unit frames that suit its normal maps.
 */
void assert_engine_sees_ground(const knoll_mesh *mesh, knoll_convention convention);

#endif
