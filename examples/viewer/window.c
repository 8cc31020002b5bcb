#include "window.h"

#include <epoxy/gl.h>
#include <png.h>
#include <stdlib.h>

knoll_status open_window(int width, int height, int antialiasing, GLFWwindow **window,
                         knoll_error *error)
{
    *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_SAMPLES, antialiasing);
        *window = glfwCreateWindow(width, height, "knoll", NULL, NULL);
    }
    if (!*window) {
        const char *cause = NULL;
        glfwGetError(&cause);
        return knoll_error_set(error, KNOLL_ERROR_LIMIT, "cannot open a window with OpenGL 3.3: %s",
                               cause ? cause : "GLFW gives no reason");
    }
    glfwMakeContextCurrent(*window);
    glfwSwapInterval(1);
    return KNOLL_OK;
}

uint8_t *read_pixels(int width, int height)
{
    uint8_t *pixels = malloc(3 * (size_t)width * (size_t)height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    if (pixels)
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

knoll_status save_screenshot(int width, int height, const char *path, knoll_error *error)
{
    uint8_t *pixels = read_pixels(width, height);
    if (!pixels)
        return knoll_error_set(error, KNOLL_ERROR_MEMORY, "out of memory for a screenshot");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    const int written = png_image_write_to_file(&image, path, 0, pixels, -3 * width, NULL);
    free(pixels);
    return written ? KNOLL_OK
                   : knoll_error_set(error, KNOLL_ERROR_FILE, "%s: %s", path, image.message);
}
