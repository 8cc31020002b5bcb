#include "base/error.h"
#include "simplify/fan.h"
#include "simplify/quadric.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EDGES 3
#define PULL 0.005
#define CANDS 4
#define KEYOPT 0
#define CUT 1000000000.0
#define ROUNDS 3
#define BESTOF 0
#define FLIP 1
#define MOVE 9
#define REQ 1
#define RETRY 1

typedef struct decimator {
    kn_simplifier *simplifier;
    kn_tin *tin;
    kn_quadric *quadrics;
    uint32_t *edge_of;
    uint32_t *changed_at, *failed_at;
    uint32_t clock;
} decimator;

static void sum_quadrics(decimator *d)
{
    const kn_tin *tin = d->tin;
    memset(d->quadrics, 0, tin->vertex_count * sizeof *d->quadrics);
    memset(d->edge_of, 0xFF, tin->vertex_count * sizeof *d->edge_of);
    for (uint32_t t = 0; t < tin->triangle_count; t++) {
        if (kn_tin_is_removed(tin, t))
            continue;
        const kn_point a = kn_tin_origin(tin, 4 * t), b = kn_tin_origin(tin, 4 * t + 1),
                       c = kn_tin_origin(tin, 4 * t + 2);
        const double area = kn_doubled_area(a, b, c), per = 1.0 / area;
        const double rb = (double)b.y - a.y, rc = (double)c.y - a.y;
        const double nx = (rb * (c.z - a.z) - rc * (b.z - a.z)) * per,
                     nz = (rc * (b.x - a.x) - rb * (c.x - a.x)) * per;
        const kn_quadric q = kn_quadric_of_plane(
            nx, 1.0, nz, -(nx * a.x + nz * a.z + ((double)a.y - d->simplifier->band.base)), area);
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t v = tin->edges[4 * t + i].origin;
            if (v < d->simplifier->pinned_count)
                continue;
            d->quadrics[v] = kn_quadric_sum(&d->quadrics[v], &q);
            d->edge_of[v] = 4 * t + i;
        }
    }
}
static inline float edge_cost(const decimator *d, uint32_t u, uint32_t v)
{
    const kn_point a = d->tin->points[u], b = d->tin->points[v];
    if (d->edge_of[v] == KN_NONE)
        return (float)kn_quadric_at(&d->quadrics[u], b.x, (double)b.y - d->simplifier->band.base,
                                    b.z);
    const kn_quadric s = kn_quadric_sum(&d->quadrics[u], &d->quadrics[v]);
    double p[3] = {(a.x + b.x) * 0.5, 0, (a.z + b.z) * 0.5};
    if (KEYOPT == 2)
        return (float)kn_quadric_at(&s, p[0], ((double)a.y + b.y) * 0.5 - d->simplifier->band.base,
                                    p[2]);
    const kn_quadric f = kn_quadric_with_free_height(&s);
    if (KEYOPT == 1)
        kn_quadric_settle(&f, PULL, p);
    return (float)kn_quadric_at(&f, p[0], 0, p[2]);
}
static void rekey(decimator *d, uint32_t u)
{
    float best = INFINITY;
    uint32_t e = d->edge_of[u];
    do {
        float c = edge_cost(d, u, kn_tin_target(d->tin, e));
        best = c < best ? c : best;
        e = kn_tin_turn(d->tin, e);
    } while (e != d->edge_of[u]);
    kn_heap_set(&d->simplifier->heap, u, best);
}
static void apply(decimator *d, uint32_t e, const kn_fan *fan, kn_point apex)
{
    kn_tin *tin = d->tin;
    const uint32_t t = tin->edges[e].twin, u = tin->edges[e].origin, v = tin->edges[t].origin;
    uint32_t ring[KN_MAX_FAN + 1];
    uint32_t n = 0;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t r = kn_next_edge(fan->spokes[i]), w = tin->edges[r].origin;
        tin->edges[fan->spokes[i]].origin = v;
        if (d->edge_of[w] != KN_NONE) {
            d->edge_of[w] = r;
            ring[n++] = w;
        }
    }
    uint32_t last = kn_previous_edge(fan->spokes[fan->count - 1]), w = tin->edges[last].origin;
    if (w != kn_tin_target(tin, fan->spokes[0]) && d->edge_of[w] != KN_NONE) {
        d->edge_of[w] = last;
        ring[n++] = w;
    }
    kn_tin_link(tin, tin->edges[kn_next_edge(e)].twin, tin->edges[kn_previous_edge(e)].twin);
    kn_tin_link(tin, tin->edges[kn_next_edge(t)].twin, tin->edges[kn_previous_edge(t)].twin);
    kn_tin_mark_removed(tin, e / 4);
    kn_tin_mark_removed(tin, t / 4);
    d->edge_of[u] = KN_NONE;
    kn_heap_remove(&d->simplifier->heap, u);
    if (d->edge_of[v] != KN_NONE) {
        tin->points[v] = apex;
        d->edge_of[v] = fan->spokes[0];
        d->quadrics[v] = kn_quadric_sum(&d->quadrics[u], &d->quadrics[v]);
        ring[n++] = v;
    }
    d->clock++;
    for (uint32_t i = 0; i < n; i++) {
        d->changed_at[ring[i]] = d->clock;
        if (RETRY == 1 || ring[i] == v ||
            (RETRY == 0 && kn_heap_contains(&d->simplifier->heap, ring[i])))
            rekey(d, ring[i]);
        else if (RETRY == 2) {
            kn_heap *h = &d->simplifier->heap;
            if (!kn_heap_contains(h, ring[i]))
                kn_heap_set(h, ring[i], edge_cost(d, ring[i], v));
        }
    }
}
static bool try_edge(decimator *d, uint32_t e)
{
    kn_tin *tin = d->tin;
    kn_fan fan;
    const uint32_t u = tin->edges[e].origin, v = kn_tin_target(tin, e);
    const kn_point a = tin->points[u], b = tin->points[v];

    if (d->edge_of[v] == KN_NONE || !kn_band_has_room(&d->simplifier->band)) {
        if (!kn_fan_onto_target(tin, e, &fan) || !kn_fan_is_sound(&fan, b) ||
            !kn_fan_holds(d->simplifier, &fan, b))
            return false;
        apply(d, e, &fan, b);
        return true;
    }
    if (!kn_fan_around_edge(tin, e, &fan))
        return false;
    const kn_quadric s = kn_quadric_sum(&d->quadrics[u], &d->quadrics[v]);
    const kn_quadric f = kn_quadric_with_free_height(&s);
    double p[3] = {(a.x + b.x) * 0.5, 0, (a.z + b.z) * 0.5};
    kn_quadric_settle(&f, PULL, p);
    kn_point c[64];
    int n = 0;
    if (!(p[0] > 0 && p[0] < 1024 && p[2] > 0 && p[2] < 1024)) {
        p[0] = a.x;
        p[2] = a.z;
    }
    c[n++] = (kn_point){(int16_t)(p[0] + 0.5), (int16_t)(p[2] + 0.5), 0};
    c[n++] = (kn_point){(int16_t)((a.x + b.x) / 2), (int16_t)((a.z + b.z) / 2), 0};
    c[n++] = b;
    c[n++] = a;
    static const int DX[] = {1, -1, 0, 0, 1, 1, -1, -1}, DZ[] = {0, 0, 1, -1, 1, -1, 1, -1};
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 8; i++)
            c[n++] = (kn_point){(int16_t)(c[k == 1].x + DX[i] * (1 + (k == 2))),
                                (int16_t)(c[k == 1].z + DZ[i] * (1 + (k == 2))), 0};
    if (n > CANDS)
        n = (int)CANDS;
    float room = -1;
    kn_point best = a;
    for (int i = 0; i < n; i++) {
        bool dup = false;
        for (int j = 0; j < i; j++)
            dup |= c[j].x == c[i].x && c[j].z == c[i].z;
        if (dup || !kn_fan_is_sound(&fan, c[i]))
            continue;
        float r = kn_fan_float_apex(d->simplifier, &fan, 0, &c[i]);
        if (r > room) {
            room = r;
            best = c[i];
            if (!BESTOF)
                break;
        }
    }
    if (room < 0)
        return false;
    apply(d, e, &fan, best);
    return true;
}
static void collapse_all(decimator *d)
{
    kn_tin *tin = d->tin;
    kn_heap *heap = &d->simplifier->heap;
    d->clock++;
    for (uint32_t v = 0; v < tin->vertex_count; v++)
        if (d->edge_of[v] != KN_NONE) {
            rekey(d, v);
            d->changed_at[v] = d->clock;
        }
    memset(d->failed_at, 0, tin->triangle_count * 16);
    const double cut = CUT * d->simplifier->band.reach * d->simplifier->band.reach;
    while (heap->count) {
        uint32_t u = kn_heap_pop(heap), e = d->edge_of[u];
        float cs[8];
        uint32_t es[8];
        int n = 0;
        do {
            uint32_t v = kn_tin_target(tin, e);
            float c = edge_cost(d, u, v);
            if (c <= cut * (d->quadrics[u].yy + d->quadrics[v].yy) + 1e-20) {
                int i = n < EDGES ? n++ : n;
                for (; i > 0 && cs[i - 1] > c; i--) {
                    cs[i] = cs[i - 1];
                    es[i] = es[i - 1];
                }
                cs[i] = c;
                es[i] = e;
            }
            e = kn_tin_turn(tin, e);
        } while (e != d->edge_of[u]);
        for (int i = 0; i < n; i++) {
            e = es[i];
            uint32_t v = kn_tin_target(tin, e);
            if (d->failed_at[e] >= d->changed_at[u] &&
                (d->edge_of[v] == KN_NONE || d->failed_at[e] >= d->changed_at[v]))
                continue;
            if (try_edge(d, e))
                break;
            d->failed_at[e] = d->clock;
            if (kn_band_has_room(&d->simplifier->band))
                d->failed_at[tin->edges[e].twin] = d->clock;
        }
    }
}
static void flip_all(decimator *d)
{
    kn_tin *tin = d->tin;
    kn_simplifier *s = d->simplifier;
    for (uint32_t t = 0; t < tin->triangle_count; t++)
        if (!kn_tin_is_removed(tin, t))
            s->misses[t] = kn_scan_triangle(s, t);
    for (uint32_t t = 0; t < tin->triangle_count; t++)
        if (!kn_tin_is_removed(tin, t))
            for (uint32_t e = 4 * t; e < 4 * t + 3; e++) {
                uint32_t w = tin->edges[e].twin;
                if (w == KN_NONE || w < e)
                    continue;
                kn_point a = kn_tin_origin(tin, e), b = kn_tin_origin(tin, w),
                         c = kn_tin_origin(tin, kn_previous_edge(e)),
                         f = kn_tin_origin(tin, kn_previous_edge(w));
                int32_t a1 = kn_doubled_area(f, b, c), a2 = kn_doubled_area(c, a, f);
                if (kn_squared_distance(c, f) > 10 * (a1 < a2 ? a1 : a2))
                    continue;
                if (kn_squared_distance(f, b) > 20 * a1 || kn_squared_distance(c, b) > 20 * a1 ||
                    kn_squared_distance(c, a) > 20 * a2 || kn_squared_distance(a, f) > 20 * a2)
                    continue;
                float old = s->misses[t].distance > s->misses[w / 4].distance
                                ? s->misses[t].distance
                                : s->misses[w / 4].distance;
                if (old > 0)
                    old = 0;
                if (FLIP == 2)
                    old = 0;
                if (FLIP == 3 && kn_squared_distance(c, f) < kn_squared_distance(a, b))
                    old = 0;
                kn_miss m1 = s->scanner->worst_miss(&s->band, f, b, c);
                if (m1.distance >= old)
                    continue;
                kn_miss m2 = s->scanner->worst_miss(&s->band, c, a, f);
                if (m2.distance >= old)
                    continue;
                kn_tin_flip(tin, e);
                s->misses[t] = m1;
                s->misses[w / 4] = m2;
                uint32_t va = tin->edges[kn_next_edge(w)].origin,
                         vb = tin->edges[kn_next_edge(e)].origin;
                (void)va;
                (void)vb;
            }
    for (uint32_t t = 0; t < tin->triangle_count; t++)
        if (!kn_tin_is_removed(tin, t))
            for (uint32_t e = 4 * t; e < 4 * t + 3; e++)
                if (d->edge_of[tin->edges[e].origin] != KN_NONE)
                    d->edge_of[tin->edges[e].origin] = e;
}
static void move_all(decimator *d, int round)
{
    kn_tin *tin = d->tin;
    (void)round;
    static const int DX[] = {0, 1, -1, 0, 0, 1, 1, -1, -1}, DZ[] = {0, 0, 0, 1, -1, 1, -1, 1, -1};
    for (uint32_t v = 0; v < tin->vertex_count; v++)
        if (d->edge_of[v] != KN_NONE) {
            kn_fan fan;
            if (!kn_fan_around_vertex(tin, d->edge_of[v], &fan))
                continue;
            float room = -1;
            kn_point o = tin->points[v];
            for (int i = 0; i < MOVE; i++) {
                kn_point c = {(int16_t)(o.x + DX[i]), (int16_t)(o.z + DZ[i]), 0};
                if (i && !kn_fan_is_sound(&fan, c))
                    continue;
                float r = kn_fan_float_apex(d->simplifier, &fan, 0, &c);
                if (r > room) {
                    room = r;
                    tin->points[v] = c;
                }
            }
        }
}
knoll_status kn_decimate(kn_simplifier *s, knoll_error *error)
{
    kn_tin *tin = &s->tin;
    decimator d = {.simplifier = s, .tin = tin};
    d.quadrics = kn_buffer_reserve(&s->vertex_memory, &s->allocator, tin->vertex_count,
                                   sizeof(kn_quadric) + 40);
    if (!d.quadrics)
        return KN_OUT_OF_MEMORY(error, "x");
    KN_TRY(kn_heap_reset(&s->heap, tin->vertex_count, &s->allocator, error));
    d.edge_of = (uint32_t *)(d.quadrics + tin->vertex_count);
    d.changed_at = d.edge_of + tin->vertex_count;
    d.failed_at = d.changed_at + tin->vertex_count;
    sum_quadrics(&d);
    collapse_all(&d);
    for (int r = 0; s->effort == KNOLL_EFFORT_BEST && r < ROUNDS && kn_band_has_room(&s->band);
         r++) {
        if (FLIP)
            flip_all(&d);
        move_all(&d, r);
        if (REQ)
            sum_quadrics(&d);
        collapse_all(&d);
    }
    return KNOLL_OK;
}
