/* Reads a GLB by the glTF specification. */
#ifndef KNOLL_TESTS_GLB_H
#define KNOLL_TESTS_GLB_H

#include <jansson.h>

typedef struct glb {
    char *bytes;
    json_t *json;
    const char *binary;
    size_t binary_size;
} glb;

/* Fails the test unless the headers and the sizes agree. */
glb glb_open(const char *path);
void glb_close(glb *file);

/* The element of a top-level array such as "nodes". */
json_t *glb_element(const glb *file, const char *array, size_t index);
size_t glb_count(const glb *file, const char *array);
json_t *glb_primitive(const glb *file, size_t node, size_t index);

/* One number from the accessor that `reference` names. */
double glb_value(const glb *file, const json_t *reference, size_t element, size_t component);

/* Fails the test unless the object has a number under that key. */
double number_at(const json_t *object, const char *key);
const char *name_of(const json_t *object);

#endif
