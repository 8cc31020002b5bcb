#include "simplify/mesh/trends.h"

#include "base/error.h"

/* What a change of 1 counts as, at a weight of 1: of the mean edge, and of the diagonal. */
#define NORMAL_SHARE 0.25
#define CHANNEL_SHARE 0.05

static float value_of(const kn_attribute *attribute, uint32_t vertex)
{
    return *kn_strided(attribute->first, attribute->stride, vertex);
}

static kn_trend *trends_of(const kn_trends *trends, uint32_t wedge)
{
    return trends->trends + (size_t)wedge * trends->count;
}

static void add_attributes(kn_trends *trends, const kn_net *net, const float *first, size_t stride,
                           uint32_t floats, double length)
{
    for (uint32_t i = 0; first && i < floats; i++) {
        kn_attribute attribute = {first + i, stride, length * length, INFINITY, -INFINITY};
        for (uint32_t wedge = 0; wedge < net->wedge_count; wedge++) {
            const float value = value_of(&attribute, net->sources[wedge]);
            attribute.low = value < attribute.low ? value : attribute.low;
            attribute.high = value > attribute.high ? value : attribute.high;
        }
        trends->attributes[trends->count++] = attribute;
    }
}

static double doubled_uv_area(const kn_net *net, uint32_t edge)
{
    const float *a = kn_view_uv(&net->view, kn_net_source(net, edge));
    const float *b = kn_view_uv(&net->view, kn_net_source(net, edge + 1));
    const float *c = kn_view_uv(&net->view, kn_net_source(net, edge + 2));
    return fabs(((double)b[0] - a[0]) * ((double)c[1] - a[1]) -
                ((double)b[1] - a[1]) * ((double)c[0] - a[0]));
}

/* In metres: a triangle's mean size, and one unit of UV. */
static void measure_surface(const kn_net *net, double *edge, double *texture)
{
    double area = 0.0;
    double uv_area = 0.0;
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        area += kn_length(kn_net_area_vector(net, kn_first_edge(triangle)));
        uv_area += net->view.uvs ? doubled_uv_area(net, kn_first_edge(triangle)) : 0.0;
    }
    *edge = area > 0.0 ? sqrt(area / net->live_triangles) : 0.0;
    /* UVs without area, as into a palette, are taken to span the surface once. */
    *texture = sqrt(uv_area > 0.0 ? area / uv_area : area);
}

knoll_status kn_trends_open(kn_trends *trends, const kn_net *net,
                            const knoll_simplify_options *options, double scale, double diagonal,
                            const knoll_allocator *allocator, knoll_error *error)
{
    const knoll_mesh_view *view = &net->view;
    const float *normals = net->is_faceted ? NULL : view->normals;
    double edge = 0.0;
    double texture = 0.0;
    if (normals || view->uvs)
        measure_surface(net, &edge, &texture);
    add_attributes(trends, net, normals, view->normal_stride, 3,
                   options->normal_weight * NORMAL_SHARE * edge * scale);
    add_attributes(trends, net, view->uvs, view->uv_stride, 2,
                   options->uv_weight * texture * scale);
    add_attributes(trends, net, view->channels, view->channel_stride, view->channel_count,
                   options->channel_weight * CHANNEL_SHARE * diagonal);
    if (trends->count == 0)
        return KNOLL_OK;

    trends->trends =
        kn_allocate_zeroed(allocator, net->wedge_count, trends->count * sizeof(kn_trend));
    trends->areas = kn_allocate_zeroed(allocator, net->wedge_count, sizeof(float));
    if (!trends->trends || !trends->areas)
        return KN_OUT_OF_MEMORY(error, "the attributes of the mesh");
    for (uint32_t wedge = 0; wedge < net->wedge_count; wedge++)
        for (uint32_t i = 0; i < trends->count; i++)
            trends_of(trends, wedge)[i].value =
                value_of(&trends->attributes[i], net->sources[wedge]);
    return KNOLL_OK;
}

void kn_trends_close(kn_trends *trends, const knoll_allocator *allocator)
{
    kn_release(allocator, trends->trends);
    kn_release(allocator, trends->areas);
}

/* The functions of a wedge, and where their values are taken. */
typedef struct sample {
    kn_trend *trends;
    double area;
    kn_vector at;
} sample;

static sample sample_of(const kn_trends *trends, uint32_t wedge, kn_vector at)
{
    return (sample){trends_of(trends, wedge), trends->areas[wedge], at};
}

static double value_at(const sample *from, uint32_t attribute, kn_vector at)
{
    const kn_trend *trend = &from->trends[attribute];
    return trend->value + kn_dot(kn_vector_of(trend->gradient), kn_subtract(at, from->at));
}

static double share_of(const sample *one, const sample *other)
{
    return one->area > 0.0 ? one->area / (one->area + other->area) : 0.0;
}

/* The spread of two groups together is theirs, and that of their means: Chan, Golub and LeVeque. */
static inline void add_spread(const kn_trends *trends, const sample *one, const sample *other,
                              kn_quadric *quadric)
{
    const double area = share_of(one, other) * other->area;
    const kn_vector origin = {0.0, 0.0, 0.0};
    for (uint32_t i = 0; i < trends->count; i++) {
        const kn_vector slope = kn_subtract(kn_vector_of(one->trends[i].gradient),
                                            kn_vector_of(other->trends[i].gradient));
        const kn_quadric plane = kn_quadric_of_plane(
            slope.x, slope.y, slope.z, value_at(one, i, origin) - value_at(other, i, origin),
            area * trends->attributes[i].weight);
        *quadric = kn_quadric_sum(quadric, &plane);
    }
}

static void blend(const kn_trends *trends, const sample *gone, const sample *kept, kn_vector at)
{
    const double share = share_of(gone, kept);
    for (uint32_t i = 0; i < trends->count; i++) {
        kn_trend *trend = &kept->trends[i];
        const double value = value_at(kept, i, at);
        const kn_vector gradient = kn_vector_of(trend->gradient);
        const kn_vector change = kn_subtract(kn_vector_of(gone->trends[i].gradient), gradient);
        trend->value = (float)(value + share * (value_at(gone, i, at) - value));
        kn_vector_store(kn_add(gradient, kn_scale(change, share)), trend->gradient);
    }
}

/* A wedge's triangles agree on its values, so they differ only in their gradients. */
static void add_gradients(kn_trends *trends, uint32_t wedge, const kn_vector *gradients,
                          double area, kn_quadric *quadric)
{
    const double share = area / (area + trends->areas[wedge]);
    const double spread_area = share * trends->areas[wedge];
    kn_trend *means = trends_of(trends, wedge);
    kn_quadric sum = *quadric;
    for (uint32_t i = 0; i < trends->count; i++) {
        const kn_vector mean = kn_vector_of(means[i].gradient);
        const kn_vector slope = kn_subtract(gradients[i], mean);
        kn_add_direction(&sum, slope, spread_area * trends->attributes[i].weight);
        kn_vector_store(kn_add_scaled(mean, slope, share), means[i].gradient);
    }
    *quadric = sum;
    trends->areas[wedge] += (float)area;
}

void kn_trends_add_triangle(kn_trends *trends, const kn_net *net, uint32_t triangle,
                            const kn_vector sides[2], kn_quadric *const quadrics[3])
{
    const uint32_t first = kn_first_edge(triangle);
    const uint32_t wedges[] = {kn_net_wedge(net, first), kn_net_wedge(net, first + 1),
                               kn_net_wedge(net, first + 2)};
    const kn_vector normal = kn_cross(sides[0], sides[1]);
    const double squared = kn_dot(normal, normal);
    const kn_vector across = kn_scale(normal, 1.0 / squared);
    const kn_vector towards_b = kn_cross(sides[1], across);
    const kn_vector towards_c = kn_cross(across, sides[0]);

    kn_vector gradients[KN_MAX_ATTRIBUTES];
    for (uint32_t i = 0; i < trends->count; i++) {
        const double start = trends_of(trends, wedges[0])[i].value;
        gradients[i] = kn_add(kn_scale(towards_b, trends_of(trends, wedges[1])[i].value - start),
                              kn_scale(towards_c, trends_of(trends, wedges[2])[i].value - start));
    }
    for (int corner = 0; corner < 3; corner++)
        add_gradients(trends, wedges[corner], gradients, sqrt(squared), quadrics[corner]);
}

kn_quadric kn_trends_price(const kn_trends *trends, const kn_net *net, uint32_t edge,
                           kn_vector from, kn_vector to)
{
    kn_quadric quadric = {0};
    uint32_t pairs[2][2];
    for (int i = kn_net_pair_wedges(net, edge, pairs); i-- > 0;) {
        const sample one = sample_of(trends, pairs[i][0], from);
        const sample other = sample_of(trends, pairs[i][1], to);
        add_spread(trends, &one, &other, &quadric);
    }
    return quadric;
}

void kn_trends_merge(kn_trends *trends, uint32_t gone, kn_vector gone_at, uint32_t kept,
                     kn_vector kept_at, kn_vector new_at)
{
    const sample one = sample_of(trends, gone, gone_at);
    const sample other = sample_of(trends, kept, kept_at);
    blend(trends, &one, &other, new_at);
    trends->areas[kept] += trends->areas[gone];
}

void kn_trends_read(const kn_trends *trends, uint32_t wedge, float *values)
{
    for (uint32_t i = 0; i < trends->count; i++) {
        const kn_attribute *attribute = &trends->attributes[i];
        const float value = trends_of(trends, wedge)[i].value;
        const float raised = value > attribute->low ? value : attribute->low;
        values[i] = raised < attribute->high ? raised : attribute->high;
    }
}
