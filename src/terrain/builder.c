/* One finished chunk at a time. */
#include "base/error.h"
#include "terrain/mesher.h"

struct knoll_chunk_builder {
    kn_recipe recipe;
    kn_mesher mesher;
};

knoll_status knoll_chunk_builder_create(const knoll_source *source,
                                        const knoll_terrain_options *options,
                                        knoll_chunk_builder **builder, knoll_error *error)
{
    KN_REQUIRE(builder, error);
    *builder = NULL;
    kn_recipe recipe;
    KN_TRY(kn_recipe_adopt(&recipe, source, options, KNOLL_NORMALS_SAMPLES, error));
    if (kn_recipe_needs_bound(&recipe))
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "options.keep is %g, but a share needs the whole map: give a chunk builder "
                       "a max_error",
                       recipe.options.keep);

    knoll_chunk_builder *made = kn_allocate(&recipe.layout.allocator, 1, sizeof *made);
    if (!made)
        return KN_OUT_OF_MEMORY(error, "a chunk builder");
    made->recipe = recipe;
    const knoll_status status = kn_mesher_open(&made->mesher, &made->recipe, error);
    if (status == KNOLL_OK)
        *builder = made;
    else
        kn_release(&recipe.layout.allocator, made);
    return status;
}

void knoll_chunk_builder_destroy(knoll_chunk_builder *builder)
{
    if (!builder)
        return;
    kn_mesher_close(&builder->mesher);
    kn_release(&builder->recipe.layout.allocator, builder);
}

/* Drafts the chunks around (x, z), only to join its normals with theirs. */
static knoll_status join_with_ring(knoll_chunk_builder *builder, int64_t x, int64_t z,
                                   const kn_draft *draft, knoll_error *error)
{
    const kn_layout *layout = &builder->recipe.layout;
    kn_draft around[3][3] = {{{NULL, NULL}}};
    kn_rim_ring ring;
    knoll_status status = KNOLL_OK;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const bool is_middle = row == 1 && column == 1;
            if (status == KNOLL_OK && !is_middle &&
                kn_layout_has_chunk(layout, x + column - 1, z + row - 1))
                status = kn_mesher_draft(&builder->mesher, x + column - 1, z + row - 1,
                                         &around[row][column], error);
            ring.rims[row][column] = is_middle ? draft->rim : around[row][column].rim;
        }
    }
    if (status == KNOLL_OK)
        kn_rim_join(layout, &ring, draft->mesh);
    for (int i = 0; i < 9; i++)
        kn_draft_release(&around[i / 3][i % 3], &layout->allocator);
    return status;
}

knoll_status knoll_chunk_builder_build(knoll_chunk_builder *builder, int64_t x, int64_t z,
                                       knoll_mesh **mesh, knoll_error *error)
{
    KN_REQUIRE(mesh, error);
    *mesh = NULL;
    KN_REQUIRE(builder, error);
    kn_draft draft;
    KN_TRY(kn_mesher_draft(&builder->mesher, x, z, &draft, error));
    const knoll_status status = draft.rim ? join_with_ring(builder, x, z, &draft, error) : KNOLL_OK;
    if (status == KNOLL_OK) {
        *mesh = draft.mesh;
        draft.mesh = NULL;
    }
    kn_draft_release(&draft, &builder->recipe.layout.allocator);
    return status;
}

knoll_status knoll_chunk_builder_build_node(knoll_chunk_builder *builder, uint32_t level, int64_t x,
                                            int64_t z, knoll_mesh **mesh, knoll_error *error)
{
    KN_REQUIRE(mesh, error);
    *mesh = NULL;
    KN_REQUIRE(builder, error);
    const kn_recipe finest = builder->recipe;
    KN_TRY(kn_recipe_at_level(&finest, level, &builder->recipe, error));
    const knoll_status status = knoll_chunk_builder_build(builder, x, z, mesh, error);
    builder->recipe = finest;
    return status;
}
