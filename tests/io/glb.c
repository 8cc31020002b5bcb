#include "glb.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

static uint32_t word_at(const char *bytes)
{
    const uint8_t *at = (const uint8_t *)bytes;
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

glb glb_open(const char *path)
{
    size_t size;
    glb file = {.bytes = read_file(path, &size)};
    assert_true(size >= 20);
    assert_memory_equal(file.bytes, "glTF\2\0\0\0", 8);
    assert_int_equal(word_at(file.bytes + 8), size);
    assert_memory_equal(file.bytes + 16, "JSON", 4);
    const size_t json_end = 20 + (size_t)word_at(file.bytes + 12);
    assert_true(json_end % 4 == 0 && json_end <= size);
    file.json = json_loadb(file.bytes + 20, json_end - 20, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(file.json);
    if (json_end < size) {
        assert_memory_equal(file.bytes + json_end + 4, "BIN", 4);
        file.binary = file.bytes + json_end + 8;
        file.binary_size = word_at(file.bytes + json_end);
        assert_int_equal(json_end + 8 + file.binary_size, size);
    }
    return file;
}

void glb_close(glb *file)
{
    json_decref(file->json);
    free(file->bytes);
}

json_t *glb_element(const glb *file, const char *array, size_t index)
{
    json_t *element = json_array_get(json_object_get(file->json, array), index);
    assert_non_null(element);
    return element;
}

size_t glb_count(const glb *file, const char *array)
{
    return json_array_size(json_object_get(file->json, array));
}

json_t *glb_primitive(const glb *file, size_t node, size_t index)
{
    const size_t mesh = (size_t)number_at(glb_element(file, "nodes", node), "mesh");
    return json_array_get(json_object_get(glb_element(file, "meshes", mesh), "primitives"), index);
}

double glb_value(const glb *file, const json_t *reference, size_t element, size_t component)
{
    assert_true(json_is_integer(reference));
    const json_t *accessor = glb_element(file, "accessors", json_integer_value(reference));
    const json_t *view =
        glb_element(file, "bufferViews", (size_t)number_at(accessor, "bufferView"));
    const double type = number_at(accessor, "componentType");
    const size_t size = type == 5123 ? 2 : 4;
    const size_t stride = json_integer_value(json_object_get(view, "byteStride"));
    const size_t offset = (size_t)number_at(accessor, "byteOffset") +
                          element * (stride ? stride : size) + component * size;
    const size_t start = (size_t)number_at(view, "byteOffset");
    const size_t length = (size_t)number_at(view, "byteLength");
    assert_true(element < (size_t)number_at(accessor, "count"));
    assert_true(offset + size <= length && start + length <= file->binary_size);

    const union {
        uint32_t word;
        float real;
    } value = {word_at(file->binary + start + offset + size - 4) >> (32 - 8 * size)};
    return type == 5126 ? (double)value.real : (double)value.word;
}

double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value))
        fail_msg("there is no number named %s", key);
    return json_number_value(value);
}

const char *name_of(const json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? name : "";
}
