/* The closed meshes that the suite `mesh` simplifies. */
#ifndef KNOLL_BENCH_MODEL_H
#define KNOLL_BENCH_MODEL_H

#include <knoll/knoll.h>

/* The bunny of Debian's glmark2-data, with positions only. NULL where it is not installed. */
knoll_mesh *model_read_bunny(void);

/* A rough ring of about so many triangles, with normals and UVs if `dressed`. */
knoll_mesh *model_create_ring(double triangles, bool dressed);

#endif
