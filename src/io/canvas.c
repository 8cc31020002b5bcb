#include "canvas.h"

#include <math.h>
#include <stddef.h>

/* From the north-west, 45 degrees up, as on printed maps. */
static const double TO_SUN[3] = {-0.5, 0.70710678, -0.5};

/* Neighbours' shared vertices differ by rounding, which must not leave a pixel to neither. */
static const double OVERLAP_PIXELS = 1.0 / 256.0;

/* How far from its middle a line has faded out, in pixels. */
static const double EDGE_REACH = 1.0;
static const double BORDER_REACH = 1.3;

/* Lines fade from full to none as what they enclose shrinks between these widths, in pixels. */
static const double FULL_EDGE_WIDTH = 12.0, NO_EDGE_WIDTH = 1.0;
static const double FULL_BORDER_WIDTH = 96.0, NO_BORDER_WIDTH = 2.0;

/* The pixels from `first` up to, but not including, `end`. */
typedef struct span {
    uint32_t first, end;
} span;

/* The distance in pixels inside an edge is a * x + b * y + c. */
typedef struct edge_line {
    double a, b, c;
    /* Turns that distance into the weight of the opposite corner. */
    double to_weight;
} edge_line;

/* Unlike fmin and fmax, these two compile to one instruction. */
static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

/* NaN gives 0. */
static double saturate(double value)
{
    return lesser(greater(value, 0.0), 1.0);
}

static uint8_t to_byte(double share)
{
    return (uint8_t)(saturate(share) * UINT8_MAX + 0.5);
}

static double fade(double pixels, double none, double full)
{
    return sqrt(saturate((pixels - none) / (full - none)));
}

/* The pixels whose centres lie from `low` to `high`, among the `size` that there are. */
static span pixels_between(double low, double high, uint32_t size)
{
    return (span){(uint32_t)lesser(greater(low + 0.5, 0.0), size),
                  (uint32_t)lesser(greater(high + 0.5, 0.0), size)};
}

static void shade(kn_pixel *pixel, const kn_corner corners[3], const edge_line lines[3],
                  const double distances[3], double ink)
{
    double total = 0.0;
    double height = 0.0;
    double normal[3] = {0.0, 0.0, 0.0};
    for (int i = 0; i < 3; i++) {
        const double weight = greater(distances[i], 0.0) * lines[i].to_weight;
        total += weight;
        height += weight * corners[i].height;
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += weight * corners[i].normal[axis];
    }
    height /= total;
    if (pixel->covered && height < pixel->height)
        return;

    const double length =
        sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const double sun = normal[0] * TO_SUN[0] + normal[1] * TO_SUN[1] + normal[2] * TO_SUN[2];
    const double nearest = lesser(distances[0], lesser(distances[1], distances[2]));
    pixel->covered = true;
    pixel->height = (float)height;
    pixel->light = to_byte(sun / length);
    pixel->edge = to_byte(ink * saturate(1.0 - nearest / EDGE_REACH));
}

/* Fills in the edge opposite each corner, and returns the width of the inscribed circle. */
static double find_edges(const kn_corner corners[3], double doubled_area, edge_line lines[3])
{
    double perimeter = 0.0;
    for (int i = 0; i < 3; i++) {
        const kn_corner *from = &corners[(i + 1) % 3];
        const kn_corner *to = &corners[(i + 2) % 3];
        const double dx = to->x - from->x;
        const double dy = to->y - from->y;
        const double length = sqrt(dx * dx + dy * dy);
        const double inward = copysign(1.0 / length, doubled_area);
        lines[i] = (edge_line){-dy * inward, dx * inward, (dy * from->x - dx * from->y) * inward,
                               length / fabs(doubled_area)};
        perimeter += length;
    }
    return 2.0 * fabs(doubled_area) / perimeter;
}

static span pixels_around(double a, double b, double c, double margin, uint32_t size)
{
    return pixels_between(lesser(a, lesser(b, c)) - margin, greater(a, greater(b, c)) + margin,
                          size);
}

void kn_canvas_triangle(kn_canvas *canvas, const kn_corner corners[3], bool edges)
{
    const kn_corner *a = &corners[0];
    const kn_corner *b = &corners[1];
    const kn_corner *c = &corners[2];
    const span columns = pixels_around(a->x, b->x, c->x, OVERLAP_PIXELS, canvas->width);
    const span rows = pixels_around(a->y, b->y, c->y, OVERLAP_PIXELS, canvas->height);
    const double doubled_area = (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
    if (columns.first == columns.end || rows.first == rows.end || !isnormal(doubled_area))
        return;

    edge_line lines[3];
    const double width = find_edges(corners, doubled_area, lines);
    const double ink = edges ? fade(width, NO_EDGE_WIDTH, FULL_EDGE_WIDTH) : 0.0;
    for (uint32_t y = rows.first; y < rows.end; y++)
        for (uint32_t x = columns.first; x < columns.end; x++) {
            double distances[3];
            for (int i = 0; i < 3; i++)
                distances[i] = lines[i].a * (x + 0.5) + lines[i].b * (y + 0.5) + lines[i].c;
            if (lesser(distances[0], lesser(distances[1], distances[2])) >= -OVERLAP_PIXELS)
                shade(&canvas->pixels[(size_t)y * canvas->width + x], corners, lines, distances,
                      ink);
        }
}

static double distance_to_segment(double x, double y, const kn_corner *from, const kn_corner *to)
{
    const double dx = to->x - from->x;
    const double dy = to->y - from->y;
    const double along = saturate(((x - from->x) * dx + (y - from->y) * dy) / (dx * dx + dy * dy));
    const double off_x = x - from->x - along * dx;
    const double off_y = y - from->y - along * dy;
    return sqrt(off_x * off_x + off_y * off_y);
}

void kn_canvas_border(kn_canvas *canvas, const kn_corner *from, const kn_corner *to,
                      double mesh_pixels)
{
    const double ink = fade(mesh_pixels, NO_BORDER_WIDTH, FULL_BORDER_WIDTH);
    const span columns = pixels_around(from->x, to->x, to->x, BORDER_REACH, canvas->width);
    const span rows = pixels_around(from->y, to->y, to->y, BORDER_REACH, canvas->height);
    for (uint32_t y = rows.first; y < rows.end; y++)
        for (uint32_t x = columns.first; x < columns.end; x++) {
            const double distance = distance_to_segment(x + 0.5, y + 0.5, from, to);
            const uint8_t cover = to_byte(ink * saturate(BORDER_REACH - distance));
            kn_pixel *pixel = &canvas->pixels[(size_t)y * canvas->width + x];
            if (cover > pixel->border)
                pixel->border = cover;
        }
}
