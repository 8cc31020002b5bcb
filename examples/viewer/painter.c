#include "painter.h"

#include <epoxy/gl.h>

static const char VERTEX_SHADER[] =
    "#version 330 core\n"
    "uniform mat4 matrix;\n"
    "uniform vec3 offset;\n"
    "uniform float scale;\n"
    "in vec3 position, normal;\n"
    "out vec3 facing;\n"
    "void main() {\n"
    "    facing = normal;\n"
    "    gl_Position = matrix * vec4((position + offset) * scale, 1.0);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "#version 330 core\n"
    "uniform vec3 colour;\n"
    "in vec3 facing;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    float sun = max(dot(normalize(facing), vec3(-0.64, 0.6, 0.48)), 0.0);\n"
    "    pixel = vec4(colour * (0.38 + 0.72 * sun), 1.0);\n"
    "}\n";

enum {
    LEVEL_COLOUR_COUNT = 6
};

static const float LEVEL_COLOURS[LEVEL_COLOUR_COUNT][3] = {
    {0.9f, 0.55f, 0.4f}, {0.9f, 0.8f, 0.42f},   {0.52f, 0.76f, 0.45f},
    {0.4f, 0.7f, 0.78f}, {0.52f, 0.55f, 0.85f}, {0.75f, 0.55f, 0.8f}};
static const float GRASS[3] = {0.55f, 0.66f, 0.42f}, ASPHALT[3] = {0.3f, 0.3f, 0.33f},
                   STITCH[3] = {0.9f, 0.1f, 0.1f};

static knoll_status attach_shader(GLuint program, GLenum kind, const char *text, knoll_error *error)
{
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[256];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? KNOLL_OK
                    : knoll_error_set(error, KNOLL_ERROR_DATA, "a shader is refused: %s", log);
}

knoll_status open_painter(painter *brush, knoll_error *error)
{
    *brush = (painter){.program = glCreateProgram(), .background = {0.76f, 0.86f, 0.95f}};
    TRY(attach_shader(brush->program, GL_VERTEX_SHADER, VERTEX_SHADER, error));
    TRY(attach_shader(brush->program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER, error));
    glBindAttribLocation(brush->program, POSITION_ATTRIBUTE, "position");
    glBindAttribLocation(brush->program, NORMAL_ATTRIBUTE, "normal");
    glLinkProgram(brush->program);
    GLint linked;
    glGetProgramiv(brush->program, GL_LINK_STATUS, &linked);
    if (!linked)
        return knoll_error_set(error, KNOLL_ERROR_DATA, "the shaders do not link");

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    return KNOLL_OK;
}

static void set_style(const painter *brush, const camera *eye, const knoll_mesh *mesh,
                      const float colour[3], float shade)
{
    float offset[3], shaded[3];
    for (int i = 0; i < 3; i++) {
        offset[i] = (float)(mesh->origin[i] - eye->position[i]);
        shaded[i] = colour[i] * shade;
    }
    glUniform3fv(glGetUniformLocation(brush->program, "offset"), 1, offset);
    glUniform3fv(glGetUniformLocation(brush->program, "colour"), 1, shaded);
}

static void paint_ground(const painter *brush, const world *land, const camera *eye, float shade)
{
    const knoll_lod_frame *frame = knoll_lod_get_frame(land->lod);
    for (size_t i = 0; i < frame->part_count; i++) {
        const knoll_lod_part *part = frame->parts[i];
        if (!part->is_visible || (part->is_stitch && brush->hides_stitches))
            continue;
        const float *own =
            part->is_stitch ? STITCH : LEVEL_COLOURS[part->level % LEVEL_COLOUR_COUNT];
        set_style(brush, eye, part->mesh, brush->shows_levels ? own : GRASS, shade);
        draw_mesh(part->user);
    }
}

void paint_world(const painter *brush, const world *land, const camera *eye)
{
    glViewport(0, 0, eye->width, eye->height);
    glClearColor(brush->background[0], brush->background[1], brush->background[2], 1.0f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    float matrix[4][4];
    camera_matrix(eye, matrix);
    glUseProgram(brush->program);
    glUniformMatrix4fv(glGetUniformLocation(brush->program, "matrix"), 1, GL_TRUE, &matrix[0][0]);

    glUniform1f(glGetUniformLocation(brush->program, "scale"), 1.0f);
    paint_ground(brush, land, eye, 1.0f);
    const laid_road *road = &land->road;
    for (size_t i = 0; i < knoll_roadway_piece_count(road->roadway); i++) {
        set_style(brush, eye, knoll_roadway_piece(road->roadway, i)->mesh, ASPHALT, 1.0f);
        draw_mesh(road->pieces[i]);
    }
    if (brush->shows_wireframe) {
        /* Shrunk towards the eye, it lies over the faces. A polygon offset would open pinholes. */
        glUniform1f(glGetUniformLocation(brush->program, "scale"), 0.996f);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        paint_ground(brush, land, eye, 0.7f);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}
