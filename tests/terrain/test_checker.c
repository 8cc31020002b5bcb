/* The brute-force check must itself be able to fail: each fault is planted in a hand-made map. */
#include "support/check.h"
#include "support/guarantees.h"

#include <math.h>
#include <string.h>

/* Flat ground of 5 x 3 samples, as two squares. */
typedef struct scene {
    ground land;
    float positions[2][12], normals[2][12], uvs[8];
    uint32_t indices[2][6];
    knoll_submesh submeshes[2];
    knoll_mesh meshes[2];
} scene;

static void open_scene(scene *s)
{
    *s = (scene){.land = ground_create(GROUND_FLAT, 0, 5, 3)};
    for (int i = 0; i < 2; i++) {
        memcpy(s->positions[i], (float[]){0, 0, 0, 2, 0, 0, 0, 0, 2, 2, 0, 2}, sizeof(float[12]));
        memcpy(s->normals[i], (float[]){0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}, sizeof(float[12]));
        memcpy(s->indices[i], (uint32_t[]){0, 2, 3, 0, 3, 1}, sizeof(uint32_t[6]));
        s->submeshes[i] = (knoll_submesh){0, 6, 0};
        s->meshes[i] = (knoll_mesh){.vertex_count = 4,
                                    .index_count = 6,
                                    .submesh_count = 1,
                                    .positions = s->positions[i],
                                    .normals = s->normals[i],
                                    .uvs = s->uvs,
                                    .indices = s->indices[i],
                                    .submeshes = &s->submeshes[i],
                                    .origin = {2.0 * i, 0.0, 0.0},
                                    .bounds_max = {2, 0, 2}};
    }
}

/* Afterwards the scene is sound again. */
static void assert_finds(scene *s, const char *words)
{
    const knoll_chunk chunks[] = {{0, 0, &s->meshes[0]}, {1, 0, &s->meshes[1]}};
    const verdict found = check_guarantees(&(meshed_ground){&s->land, chunks, 2, 2, 0.5F, true});
    if (!words[0] || !strstr(found.fault, words))
        assert_string_equal(found.fault, words);
    ground_destroy(&s->land);
    open_scene(s);
}

static void test_faults_of_height_are_found(void **state)
{
    (void)state;
    scene s;
    open_scene(&s);
    *ground_at(&s.land, 1, 1) = s.meshes[0].error = 0.5F;
    assert_finds(&s, "");
    *ground_at(&s.land, 1, 1) = nextafterf(0.5F, 1.0F);
    assert_finds(&s, "past the bound");
    *ground_at(&s.land, 1, 1) = 0.25F;
    assert_finds(&s, "reports an error");
    ground_add_limits(&s.land, 0, 0.0F);
    s.land.floors[6] = 0.01F;
    assert_finds(&s, "under the floor");
    ground_add_limits(&s.land, 0, 0.0F);
    s.land.ceilings[6] = -0.01F;
    assert_finds(&s, "over the ceiling");
    s.positions[1][1] = s.meshes[1].bounds_max[1] = 0.1F;
    assert_finds(&s, "a crack: heights");
    ground_destroy(&s.land);
}

static void test_faults_of_tiling_and_shading_are_found(void **state)
{
    (void)state;
    scene s;
    open_scene(&s);
    s.indices[0][1] = 1;
    assert_finds(&s, "does not face up");
    memcpy(&s.indices[0][3], s.indices[0], sizeof(uint32_t[3]));
    assert_finds(&s, "a fold: two triangles");
    s.meshes[1].index_count = s.submeshes[1].index_count = 3;
    assert_finds(&s, "is open");
    s.meshes[1].index_count = s.meshes[1].vertex_count = 0;
    assert_finds(&s, "not the outline");
    s.normals[1][0] = 1e-9F;
    assert_finds(&s, "the normals differ");
    s.normals[0][0] = 5e-4F;
    assert_finds(&s, "the welded mesh");
    s.meshes[0].bounds_max[0] = 3.0F;
    assert_finds(&s, "the box");
    ground_destroy(&s.land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_faults_of_height_are_found),
        cmocka_unit_test(test_faults_of_tiling_and_shading_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
