/* A pin file is refused with a cause, or names vertices of the model. */
#include "scratch.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char SQUARE[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    static knoll_model *model;
    if (!model)
        require(knoll_model_open(store("square.obj", SQUARE, strlen(SQUARE)), NULL, &model, NULL) ==
                KNOLL_OK);
    const char *path = store(FILE_NAME, data, size);
    knoll_error error = {0};
    uint32_t pins[4];
    size_t count;
    if (succeeded(knoll_model_read_pins(model, path, pins, &count, &error), &error))
        for (size_t i = 0; i < count; i++)
            require(pins[i] < 4);
    return 0;
}
