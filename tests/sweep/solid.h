/* A swept mesh, measured by brute force with none of the library's code. */
#ifndef KNOLL_TESTS_SOLID_H
#define KNOLL_TESTS_SOLID_H

#include <knoll/base.h>

typedef struct solid {
    double volume, area;
    /* Edges, by their ends' positions, that are not run along equally often each way. */
    size_t open_edges;
    size_t degenerate, facing_down;
    /* Corners whose normal is not of unit length, or does not face as their triangle does. */
    size_t bad_normals;
} solid;

/* The mesh is in the glTF convention. */
solid measure_solid(const knoll_mesh *mesh);

/* Closed, facing outward, and with no fault. */
bool is_sound(const solid *body);

double dot(const double a[3], const double b[3]);
void cross(const double a[3], const double b[3], double product[3]);
double distance_between(const double a[3], const double b[3]);

#endif
