/* One level of a mesh, or a chain of them. */
#include "base/error.h"
#include "base/sized.h"
#include "simplify/mesh/reducer.h"

#include <stdio.h>

void knoll_simplify_target_init(knoll_simplify_target *target, size_t struct_size)
{
    kn_sized_init(target, struct_size, &(knoll_simplify_target)KNOLL_SIMPLIFY_TARGET_INIT);
}

void knoll_simplify_options_init(knoll_simplify_options *options, size_t struct_size)
{
    kn_sized_init(options, struct_size, &(knoll_simplify_options)KNOLL_SIMPLIFY_OPTIONS_INIT);
}

void knoll_simplify_report_init(knoll_simplify_report *report, size_t struct_size)
{
    kn_sized_init(report, struct_size, &(knoll_simplify_report)KNOLL_SIMPLIFY_REPORT_INIT);
}

typedef struct chain {
    const knoll_simplify_target *targets;
    size_t count;
    knoll_mesh **meshes;
    knoll_simplify_report *reports;
    /* Whether the arguments are single, and not arrays, in messages. */
    bool is_single;
} chain;

/* The caller's structs may be older, and so shorter, than the library's. */
static knoll_status read_goal(const kn_reducer *reducer, const chain *levels, size_t level,
                              kn_goal *goal, knoll_error *error)
{
    char name[32] = "target";
    if (!levels->is_single)
        (void)snprintf(name, sizeof name, "targets[%zu]", level);
    const void *target = (const char *)levels->targets + level * levels->targets->struct_size;
    return kn_goal_read(goal, target, name, reducer->net.triangle_count, reducer->first_vertices,
                        error);
}

static knoll_simplify_report *report_of(const chain *levels, size_t level)
{
    return (void *)((char *)levels->reports + level * levels->reports->struct_size);
}

static knoll_status build_levels(kn_reducer *reducer, const chain *levels, knoll_error *error)
{
    const char *report_name = levels->is_single ? "report" : "reports[]";
    knoll_simplify_report report = KNOLL_SIMPLIFY_REPORT_INIT;
    kn_goal goal;
    uint32_t last_triangles = UINT32_MAX;
    for (size_t level = 0; level < levels->count; level++) {
        KN_TRY(read_goal(reducer, levels, level, &goal, error));
        if (levels->reports)
            KN_TRY(kn_sized_read(&report, report_of(levels, level), report_name, error));
        last_triangles = goal.triangles < last_triangles ? goal.triangles : last_triangles;
    }

    for (size_t level = 0; level < levels->count; level++) {
        KN_TRY(read_goal(reducer, levels, level, &goal, error));
        KN_TRY(kn_reducer_run(reducer, &goal, last_triangles, &report.stop, error));
        KN_TRY(kn_reducer_emit(reducer, &levels->meshes[level], &report.vertices, error));
        report.triangles = reducer->net.live_triangles;
        report.dropped_triangles = reducer->net.triangle_count - reducer->first_triangles;
        report.error = reducer->error;
        if (levels->reports)
            KN_TRY(kn_sized_write(report_of(levels, level), &report, report_name, error));
    }
    return kn_reducer_report(reducer, 1.0, error);
}

static knoll_status simplify(const knoll_mesh_view *view, const knoll_simplify_options *options,
                             const chain *levels, knoll_error *error)
{
    kn_reducer reducer;
    knoll_status status = kn_reducer_open(&reducer, view, options, error);
    if (status == KNOLL_OK)
        status = build_levels(&reducer, levels, error);
    kn_reducer_close(&reducer);
    for (size_t level = 0; status != KNOLL_OK && level < levels->count; level++) {
        knoll_mesh_destroy(levels->meshes[level]);
        levels->meshes[level] = NULL;
    }
    return status;
}

knoll_status knoll_simplify_mesh(const knoll_mesh_view *view, const knoll_simplify_target *target,
                                 const knoll_simplify_options *options, knoll_mesh **mesh,
                                 knoll_simplify_report *report, knoll_error *error)
{
    KN_REQUIRE(mesh, error);
    *mesh = NULL;
    KN_REQUIRE(target, error);
    return simplify(view, options, &(chain){target, 1, mesh, report, true}, error);
}

knoll_status knoll_simplify_chain(const knoll_mesh_view *view, const knoll_simplify_target *targets,
                                  size_t count, const knoll_simplify_options *options,
                                  knoll_mesh **meshes, knoll_simplify_report *reports,
                                  knoll_error *error)
{
    KN_REQUIRE(meshes, error);
    for (size_t level = 0; level < count; level++)
        meshes[level] = NULL;
    KN_REQUIRE(targets, error);
    if (count == 0)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "count is 0, but must be at least 1");
    return simplify(view, options, &(chain){targets, count, meshes, reports, false}, error);
}
