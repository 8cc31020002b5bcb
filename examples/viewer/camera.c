#include "camera.h"

#include <math.h>

static const double FIELD_OF_VIEW = 1.0;

typedef struct camera_axes {
    double right[3], up[3], forward[3];
    /* Half the screen's width and height, one metre ahead. */
    double half_width, half_height;
} camera_axes;

static camera_axes axes_of(const camera *eye)
{
    const double east = sin(eye->yaw), north = cos(eye->yaw);
    const double rise = sin(eye->pitch), run = cos(eye->pitch);
    const double half_height = tan(FIELD_OF_VIEW / 2);
    return (camera_axes){{north, 0.0, east},
                         {-east * rise, run, north * rise},
                         {east * run, rise, -north * run},
                         half_height * eye->width / eye->height,
                         half_height};
}

void camera_ray(const camera *eye, double x, double y, double direction[3])
{
    const camera_axes axes = axes_of(eye);
    for (int i = 0; i < 3; i++)
        direction[i] = axes.forward[i] + x * axes.half_width * axes.right[i] +
                       y * axes.half_height * axes.up[i];
}

/* The far plane is at infinity. */
void camera_matrix(const camera *eye, float matrix[4][4])
{
    const camera_axes axes = axes_of(eye);
    for (int i = 0; i < 3; i++) {
        matrix[0][i] = (float)(axes.right[i] / axes.half_width);
        matrix[1][i] = (float)(axes.up[i] / axes.half_height);
        matrix[2][i] = matrix[3][i] = (float)axes.forward[i];
    }
    matrix[0][3] = matrix[1][3] = matrix[3][3] = 0.0f;
    matrix[2][3] = (float)(-2.0 * eye->near_distance);
}

knoll_lod_camera camera_view(const camera *eye, double planes[FRUSTUM_SIDES][4])
{
    float matrix[4][4];
    camera_matrix(eye, matrix);
    for (int side = 0; side < FRUSTUM_SIDES; side++) {
        planes[side][3] = 0.0;
        for (int i = 0; i < 3; i++) {
            planes[side][i] = matrix[3][i] + (side % 2 ? -1.0 : 1.0) * matrix[side / 2][i];
            planes[side][3] -= planes[side][i] * eye->position[i];
        }
    }

    knoll_lod_camera view = KNOLL_LOD_CAMERA_INIT;
    for (int i = 0; i < 3; i++)
        view.position[i] = eye->position[i];
    view.field_of_view = FIELD_OF_VIEW;
    view.screen_height = eye->height;
    view.pixel_error = eye->pixel_error;
    view.planes = &planes[0][0];
    view.plane_count = FRUSTUM_SIDES;
    return view;
}
