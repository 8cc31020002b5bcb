/*
 * From a plan to the frame that the caller sees. All that can fail is done before any of it
 * changes.
 */
#include "base/error.h"
#include "lod/lod.h"

static bool is_visible(const knoll_lod_camera *camera, const knoll_mesh *mesh)
{
    if (camera->plane_count == 0)
        return true;
    double low[3];
    double high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = mesh->origin[axis] + mesh->bounds_min[axis];
        high[axis] = mesh->origin[axis] + mesh->bounds_max[axis];
    }
    return kn_view_sees(camera, low, high);
}

static void swap_lists(kn_list *one, kn_list *other)
{
    const kn_list first = *one;
    *one = *other;
    *other = first;
}

static void take_successor(knoll_lod *lod, kn_lod_node *node)
{
    const bool stays = node->chosen == lod->plan_number;
    if (!node->successor || (stays && kn_lod_part_due(lod, node) == node->part))
        return;
    kn_lod_retire(lod, node->part);
    node->part = node->successor;
    node->successor = NULL;
}

static void commit_nodes(knoll_lod *lod)
{
    lod->frame_number++;
    for (size_t i = 0; i < lod->drawn.count; i++)
        take_successor(lod, lod->drawn.items[i]);
    for (size_t i = 0; i < lod->parents.count; i++)
        ((kn_lod_node *)lod->parents.items[i])->split = lod->frame_number;
    for (size_t i = 0; i < lod->chosen.count; i++)
        ((kn_lod_node *)lod->chosen.items[i])->drawn = lod->frame_number;
    swap_lists(&lod->drawn, &lod->chosen);
    lod->is_swap_due = false;
    lod->is_rebuilding = lod->is_amid_edit;
    lod->kept_since = lod->update_number;
}

static void commit_parts(knoll_lod *lod, const knoll_lod_camera *camera)
{
    lod->came.count = lod->went.count = 0;
    lod->frame.triangles = 0;
    for (size_t i = 0; i < lod->next_parts.count; i++) {
        kn_part *part = lod->next_parts.items[i];
        if (part->frame + 1 != lod->frame_number)
            kn_list_add(&lod->came, part);
        part->frame = lod->frame_number;
        part->shown.is_visible = is_visible(camera, part->shown.mesh);
        lod->frame.triangles += part->shown.mesh->index_count / 3;
    }
    for (size_t i = 0; i < lod->parts.count; i++)
        if (((const kn_part *)lod->parts.items[i])->frame != lod->frame_number)
            kn_list_add(&lod->went, lod->parts.items[i]);
    swap_lists(&lod->parts, &lod->next_parts);
}

void kn_lod_show_lists(knoll_lod *lod)
{
    knoll_lod_frame *frame = &lod->frame;
    frame->parts = (knoll_lod_part *const *)lod->parts.items;
    frame->came = (knoll_lod_part *const *)lod->came.items;
    frame->went = (knoll_lod_part *const *)lod->went.items;
    frame->part_count = lod->parts.count;
    frame->came_count = lod->came.count;
    frame->went_count = lod->went.count;
}

knoll_status kn_lod_publish(knoll_lod *lod, const knoll_lod_camera *camera, knoll_error *error)
{
    lod->next_parts.count = 0;
    for (size_t i = 0; i < lod->chosen.count; i++) {
        kn_part *part = kn_lod_part_due(lod, lod->chosen.items[i]);
        if (part->shown.mesh->index_count > 0)
            kn_list_add(&lod->next_parts, part);
    }
    if (lod->options.gaps == KNOLL_GAPS_STITCHES)
        KN_TRY(kn_lod_stitch(lod, error));

    commit_nodes(lod);
    commit_parts(lod, camera);
    kn_lod_index_frame(lod);
    kn_lod_show_lists(lod);
    kn_lod_evict(lod);
    lod->frame.missing = lod->missing;
    lod->frame.bytes = lod->bytes;
    return KNOLL_OK;
}

const knoll_lod_frame *knoll_lod_get_frame(const knoll_lod *lod)
{
    return lod ? &lod->frame : NULL;
}
