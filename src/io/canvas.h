/*
 * What is seen from above at each pixel. Colour comes later, since the tint needs the range of all
 * heights, which is known only after the last mesh.
 */
#ifndef KNOLL_SRC_IO_CANVAS_H
#define KNOLL_SRC_IO_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct kn_pixel {
    float height;
    /* Each from 0 to UINT8_MAX: the cosine to the sun, and how much each kind of line covers. */
    uint8_t light, edge, border;
    bool covered;
} kn_pixel;

typedef struct kn_canvas {
    uint32_t width, height;
    kn_pixel *pixels;
} kn_canvas;

/* x and y are in pixels from the top left corner of the canvas. */
typedef struct kn_corner {
    double x, y, height;
    double normal[3];
} kn_corner;

/* Shades a triangle where nothing higher lies, and if asked draws its half of each edge's line. */
void kn_canvas_triangle(kn_canvas *canvas, const kn_corner corners[3], bool edges);

/* Draws a piece of the border of a mesh that is `mesh_pixels` across. */
void kn_canvas_border(kn_canvas *canvas, const kn_corner *from, const kn_corner *to,
                      double mesh_pixels);

#endif
