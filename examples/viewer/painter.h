/* Draws a world. */
#ifndef KNOLL_EXAMPLES_VIEWER_PAINTER_H
#define KNOLL_EXAMPLES_VIEWER_PAINTER_H

#include "world.h"

typedef struct painter {
    /* It lasts as long as OpenGL's context. */
    unsigned program;
    float background[3];
    bool shows_wireframe, shows_levels, hides_stitches;
} painter;

knoll_status open_painter(painter *brush, knoll_error *error);
void paint_world(const painter *brush, const world *land, const camera *eye);

#endif
