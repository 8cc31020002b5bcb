/* The command's GLB and OBJ, loaded by Assimp with its validation on. */
#include "cli/command.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 97,
    ROWS = 49,
    CHUNK = 16,
    CELL = 2,
    MAX_TEXT = 256
};

/* What some nodes of a scene add up to, in the world's space. */
typedef struct tally {
    int nodes, triangles, vertices;
    /* Triangles whose winding is against a normal of theirs, and those that do not face up. */
    int against_normals, not_up;
    double low[3], high[3];
    /* Of a closed surface. It is negative if the faces look inward. */
    double volume;
    /* Each name once, with a space on either side. */
    char materials[MAX_TEXT];
} tally;

static const struct aiScene *load(const char *path, unsigned steps)
{
    const struct aiScene *scene = aiImportFile(path, aiProcess_ValidateDataStructure | steps);
    if (!scene)
        fail_msg("%s: %s", path, aiGetErrorString());
    else
        assert_false(scene->mFlags &
                     (AI_SCENE_FLAGS_INCOMPLETE | AI_SCENE_FLAGS_VALIDATION_WARNING));
    return scene;
}

static void add_triangle(tally *sum, const struct aiMesh *mesh, const struct aiFace *face,
                         const struct aiMatrix4x4 *place)
{
    assert_int_equal(face->mNumIndices, 3);
    double at[3][3];
    for (int corner = 0; corner < 3; corner++) {
        struct aiVector3D point = mesh->mVertices[face->mIndices[corner]];
        aiTransformVecByMatrix4(&point, place);
        const double values[3] = {point.x, point.y, point.z};
        for (int axis = 0; axis < 3; axis++) {
            at[corner][axis] = values[axis];
            sum->low[axis] = fmin(sum->low[axis], values[axis]);
            sum->high[axis] = fmax(sum->high[axis], values[axis]);
        }
    }
    double area[3];
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        area[axis] = (at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) -
                     (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]);
        sum->volume += at[0][axis] * area[axis] / 6.0;
    }
    bool agrees = true;
    for (int corner = 0; corner < 3; corner++) {
        const struct aiVector3D normal = mesh->mNormals[face->mIndices[corner]];
        agrees &= normal.x * area[0] + normal.y * area[1] + normal.z * area[2] > 0.0;
    }
    sum->triangles++;
    sum->against_normals += !agrees;
    sum->not_up += !(area[1] > 0.0);
}

static void add_material(tally *sum, const struct aiMaterial *material)
{
    struct aiString name;
    assert_int_equal(aiGetMaterialString(material, AI_MATKEY_NAME, &name), aiReturn_SUCCESS);
    char word[MAX_TEXT];
    snprintf(word, sizeof word, " %.32s ", name.data);
    const size_t used = strlen(sum->materials);
    if (!strstr(sum->materials, word))
        snprintf(sum->materials + used, sizeof sum->materials - used, "%s", word + 1);
}

/* A GLB's only node becomes the root. Otherwise the nodes are the root's children. */
static tally count_nodes(const struct aiScene *scene, const char *prefix)
{
    tally sum = {.low = {INFINITY, INFINITY, INFINITY},
                 .high = {-INFINITY, -INFINITY, -INFINITY},
                 .materials = " "};
    const struct aiNode *root = scene->mRootNode;
    for (unsigned i = 0; i <= root->mNumChildren; i++) {
        const struct aiNode *node = i < root->mNumChildren ? root->mChildren[i] : root;
        if (node->mNumMeshes == 0 || strncmp(node->mName.data, prefix, strlen(prefix)) != 0)
            continue;
        sum.nodes++;
        for (unsigned k = 0; k < node->mNumMeshes; k++) {
            const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[k]];
            assert_non_null(mesh->mNormals);
            assert_non_null(mesh->mTextureCoords[0]);
            sum.vertices += (int)mesh->mNumVertices;
            add_material(&sum, scene->mMaterials[mesh->mMaterialIndex]);
            for (unsigned face = 0; face < mesh->mNumFaces; face++)
                add_triangle(&sum, mesh, &mesh->mFaces[face], &node->mTransformation);
        }
    }
    return sum;
}

static void assert_spans(const tally *sum, int axis, double low, double high, double tolerance)
{
    assert_near(sum->low[axis], low, tolerance);
    assert_near(sum->high[axis], high, tolerance);
}

static json_int_t reported(const json_t *stats, const char *key)
{
    assert_true(json_is_integer(json_object_get(stats, key)));
    return json_integer_value(json_object_get(stats, key));
}

/* Level at 20 m, but for a ridge up to 40 m and a valley down to 5 m, which the road crosses. */
static json_t *bake(const char *path)
{
    static float heights[ROWS][COLUMNS];
    for (int z = 0; z < ROWS; z++)
        for (int x = 0; x < COLUMNS; x++)
            heights[z][x] =
                (float)(20 + 20 * exp(-pow((x - 30) / 8.0, 4)) - 15 * exp(-pow((x - 68) / 8.0, 4)));
    write_file("map.r32", heights, sizeof heights);
    write_text("road.csv", "x,y,z\n10,20,30\n180,20,30\n");
    char line[MAX_TEXT];
    snprintf(line, sizeof line,
             "bake map.r32 --size %dx%d --cell-size %d --chunk %d --max-error 0.1 --road road.csv "
             "--tunnel-depth 10 --bridge-height 5 --stats json -o %s",
             COLUMNS, ROWS, CELL, CHUNK, path);
    return run_for_json(line);
}

/* A box of 4 m by 3 m, 50 m due south. */
static json_t *sweep(const char *path)
{
    write_text("line.csv", "x,y,z\n10,5,20\n10,5,70\n");
    char line[MAX_TEXT];
    snprintf(line, sizeof line, "sweep line.csv --profile box:4x3 --subdivide 4 --stats json -o %s",
             path);
    return run_for_json(line);
}

static void test_chunks_are_as_reported_and_in_their_places(void **state)
{
    json_t *stats = bake(*state);
    const struct aiScene *scene = load(*state, aiProcess_JoinIdenticalVertices);
    const tally ground = count_nodes(scene, "chunk_");
    assert_int_equal(ground.nodes, reported(stats, "chunks"));
    assert_int_equal(ground.triangles, reported(stats, "triangles"));
    assert_int_equal(ground.vertices, reported(stats, "vertices"));
    assert_int_equal(ground.not_up, 0);
    assert_string_equal(ground.materials, " terrain ");
    assert_spans(&ground, 1, 5.0, 40.0, 0.1001);
    for (int z = 0; z < ROWS / CHUNK; z++)
        for (int x = 0; x < COLUMNS / CHUNK; x++) {
            char name[MAX_TEXT];
            snprintf(name, sizeof name, "chunk_%d_%d", x, z);
            const tally chunk = count_nodes(scene, name);
            assert_int_equal(chunk.nodes, 1);
            assert_spans(&chunk, 0, x * CHUNK * CELL, (x + 1) * CHUNK * CELL, 0.0);
            assert_spans(&chunk, 2, z * CHUNK * CELL, (z + 1) * CHUNK * CELL, 0.0);
        }
    aiReleaseImport(scene);
    json_decref(stats);
}

static void test_a_road_has_its_pieces_and_materials(void **state)
{
    json_decref(bake(*state));
    const struct aiScene *scene = load(*state, 0);
    const tally road = count_nodes(scene, "road_0_");
    const tally tunnel = count_nodes(scene, "tunnel_0_");
    const tally bridge = count_nodes(scene, "bridge_0_");
    assert_int_equal(road.nodes + tunnel.nodes + bridge.nodes + count_nodes(scene, "chunk_").nodes,
                     scene->mRootNode->mNumChildren);
    assert_int_equal(road.against_normals + tunnel.against_normals + bridge.against_normals, 0);
    assert_string_equal(road.materials, " side kerb footing ");
    assert_holds(tunnel.materials, " structure ");
    assert_holds(bridge.materials, " structure ");

    assert_spans(&road, 0, 10.0, 180.0, 1e-3);
    assert_spans(&road, 2, 26.0, 34.0, 1e-3);
    assert_near((tunnel.low[0] + tunnel.high[0]) / 2, 30 * CELL, CELL);
    assert_near((bridge.low[0] + bridge.high[0]) / 2, 68 * CELL, CELL);
    aiReleaseImport(scene);
}

static void test_a_sweep_is_a_solid_of_the_right_size(void **state)
{
    json_t *stats = sweep(*state);
    const struct aiScene *scene = load(*state, 0);
    const tally box = count_nodes(scene, "sweep");
    assert_int_equal(box.nodes, 1);
    assert_int_equal(box.triangles, reported(stats, "triangles"));
    assert_int_equal(box.against_normals, 0);
    assert_string_equal(box.materials, " side cap_start cap_end ");
    assert_spans(&box, 0, 8.0, 12.0, 1e-5);
    assert_spans(&box, 1, 3.5, 6.5, 1e-5);
    assert_spans(&box, 2, 20.0, 70.0, 1e-5);
    assert_near(box.volume, 4.0 * 3.0 * 50.0, 1e-2);
    aiReleaseImport(scene);
    json_decref(stats);
}

static void test_reversed_winding_is_noticed(void **state)
{
    json_decref(sweep(*state));
    const struct aiScene *scene = load(*state, aiProcess_FlipWindingOrder);
    const tally box = count_nodes(scene, "sweep");
    assert_int_equal(box.against_normals, box.triangles);
    assert_near(box.volume, -4.0 * 3.0 * 50.0, 1e-2);
    aiReleaseImport(scene);
}

/* The state is the name of the file to write. */
static int run_for(char *path)
{
    struct CMUnitTest tests[] = {cmocka_unit_test(test_chunks_are_as_reported_and_in_their_places),
                                 cmocka_unit_test(test_a_road_has_its_pieces_and_materials),
                                 cmocka_unit_test(test_a_sweep_is_a_solid_of_the_right_size),
                                 cmocka_unit_test(test_reversed_winding_is_noticed)};
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tests[i].initial_state = path;
    void *folder = NULL;
    if (enter_folder(&folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests_name(path, tests, NULL, NULL);
    return leave_folder(&folder) != 0 || failures != 0;
}

int main(void)
{
    return run_for("out.glb") | run_for("out.obj");
}
