#include "support/engines.h"

#include "support/check.h"

const engine ENGINES[ENGINE_COUNT] = {
    [KNOLL_CONVENTION_GLTF] = {{0, 1, 0}, {0, 0, -1}, .v_starts_at_top = true},
    [KNOLL_CONVENTION_UNITY] = {{0, 1, 0}, {0, 0, 1}, .clockwise = true},
    [KNOLL_CONVENTION_UNREAL] = {{0, 0, 1},
                                 {0, -1, 0},
                                 .green_down = true,
                                 .v_starts_at_top = true},
    [KNOLL_CONVENTION_GODOT] = {{0, 1, 0}, {0, 0, -1}, .clockwise = true, .v_starts_at_top = true},
    [KNOLL_CONVENTION_BLENDER] = {{0, 0, 1}, {0, 1, 0}, .v_starts_at_top = false},
};

double reach_along(const float *vector, const double axis[3])
{
    return vector[0] * axis[0] + vector[1] * axis[1] + vector[2] * axis[2];
}

/* On a screen with north up and east right, seen from above, hand makes no difference. */
static void assert_drawn_from_above(const knoll_mesh *mesh, const engine *host)
{
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        double east[3];
        double north[3];
        for (size_t k = 0; k < 3; k++) {
            const float *at = &mesh->positions[3 * (size_t)mesh->indices[i + k]];
            east[k] = at[0];
            north[k] = reach_along(at, host->north);
        }
        const double turn = (east[1] - east[0]) * (north[2] - north[0]) -
                            (north[1] - north[0]) * (east[2] - east[0]);
        assert_true(host->clockwise ? turn < 0.0 : turn > 0.0);
    }
}

static void assert_frame(const float *n, const float *t, const engine *host)
{
    const double tangent[3] = {t[0], t[1], t[2]};
    assert_near(reach_along(t, tangent), 1.0, 1e-6);
    assert_near(reach_along(n, tangent), 0.0, 1e-6);
    assert_true(t[0] > 0.0F);
    assert_true(t[3] == 1.0F || t[3] == -1.0F);
    const float cross[3] = {n[1] * t[2] - n[2] * t[1], n[2] * t[0] - n[0] * t[2],
                            n[0] * t[1] - n[1] * t[0]};
    const double northwards = reach_along(cross, host->north) * t[3];
    assert_true(host->green_down ? northwards < 0.0 : northwards > 0.0);
}

void assert_engine_sees_ground(const knoll_mesh *mesh, knoll_convention convention)
{
    const engine *host = &ENGINES[convention];
    assert_true(mesh->index_count > 0);
    assert_drawn_from_above(mesh, host);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        assert_true(reach_along(&mesh->normals[3 * i], host->up) > 0.0);
        if (mesh->tangents)
            assert_frame(&mesh->normals[3 * i], &mesh->tangents[4 * i], host);
    }
}
