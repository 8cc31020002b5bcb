#include "support/fingerprint.h"

#include "support/random.h"

#include <string.h>

static uint64_t add(uint64_t hash, uint64_t value)
{
    hash ^= value;
    return random_bits(&hash);
}

static uint64_t add_words(uint64_t hash, const void *words, size_t count)
{
    hash = add(hash, words ? count : 0);
    for (size_t i = 0; words && i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash = add(hash, word);
    }
    return hash;
}

uint64_t mesh_fingerprint(const knoll_mesh *mesh)
{
    const size_t vertices = mesh->vertex_count;
    uint64_t hash = add_words(0, mesh->positions, 3 * vertices);
    hash = add_words(hash, mesh->normals, 3 * vertices);
    hash = add_words(hash, mesh->uvs, 2 * vertices);
    hash = add_words(hash, mesh->tangents, 4 * vertices);
    hash = add_words(hash, mesh->channels, mesh->channel_count * vertices);
    hash = add_words(hash, mesh->indices, mesh->index_count);
    hash = add_words(hash, mesh->submeshes, 3 * (size_t)mesh->submesh_count);
    hash = add_words(hash, mesh->bounds_min, 3);
    hash = add_words(hash, mesh->bounds_max, 3);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits;
        memcpy(&bits, &mesh->origin[axis], sizeof bits);
        hash = add(hash, bits);
    }
    return add_words(hash, &mesh->error, 1);
}

uint64_t add_chunk_fingerprint(uint64_t hash, const knoll_chunk *chunk)
{
    return add(add(add(hash, chunk->x), chunk->z), mesh_fingerprint(chunk->mesh));
}
