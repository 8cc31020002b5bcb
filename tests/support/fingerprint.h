/* A hash of all that a mesh holds, bit for bit, whatever the platform's byte order. */
#ifndef KNOLL_TESTS_FINGERPRINT_H
#define KNOLL_TESTS_FINGERPRINT_H

#include <knoll/terrain.h>

uint64_t mesh_fingerprint(const knoll_mesh *mesh);

/* Adds a chunk and its place to `hash`, which starts at 0. Order matters. */
uint64_t add_chunk_fingerprint(uint64_t hash, const knoll_chunk *chunk);

#endif
