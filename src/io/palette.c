#include "palette.h"

#include <float.h>
#include <stddef.h>

/* Evenly spaced from the lowest ground to the highest: meadow, dry grass, rock, snow. */
static const float TINTS[][3] = {{104, 150, 100}, {146, 174, 112}, {198, 196, 136}, {206, 178, 128},
                                 {184, 152, 124}, {192, 180, 172}, {244, 244, 246}};

/* A cool sky lights all ground and a warm sun what faces it; level ground gets about 1 of both. */
static const float SKY[3] = {0.30F, 0.33F, 0.42F};
static const float SUN[3] = {0.90F, 0.86F, 0.72F};

static const float BACKGROUND[3] = {32, 36, 44};
static const float EDGE_COLOUR[3] = {24, 28, 32};
static const float BORDER_COLOUR[3] = {176, 40, 32};
static const float EDGE_OPACITY = 0.5F;
static const float BORDER_OPACITY = 0.85F;

static float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

static void fit_heights(kn_palette *palette, const kn_canvas *canvas)
{
    double lowest = FLT_MAX;
    double highest = -FLT_MAX;
    for (size_t i = 0; i < (size_t)canvas->width * canvas->height; i++) {
        const kn_pixel *pixel = &canvas->pixels[i];
        if (pixel->covered && pixel->height < lowest)
            lowest = pixel->height;
        if (pixel->covered && pixel->height > highest)
            highest = pixel->height;
    }
    palette->lowest = lowest;
    palette->steps_per_metre = highest > lowest ? (KN_TINT_STEPS - 1) / (highest - lowest) : 0.0;
}

void kn_palette_fit(kn_palette *palette, const kn_canvas *canvas)
{
    const size_t gaps = sizeof TINTS / sizeof TINTS[0] - 1;
    palette->canvas = canvas;
    fit_heights(palette, canvas);
    for (int channel = 0; channel < 3; channel++) {
        for (size_t step = 0; step < KN_TINT_STEPS; step++) {
            const size_t below = step * gaps / KN_TINT_STEPS;
            const float share = (float)(step * gaps % KN_TINT_STEPS) / KN_TINT_STEPS;
            palette->tints[step][channel] =
                mix(TINTS[below][channel], TINTS[below + 1][channel], share);
        }
        for (int light = 0; light <= UINT8_MAX; light++)
            palette->lights[light][channel] =
                SKY[channel] + SUN[channel] * (float)light / UINT8_MAX;
    }
}

static void paint_pixel(const kn_palette *palette, const kn_pixel *pixel, uint8_t colour[3])
{
    const double step = (pixel->height - palette->lowest) * palette->steps_per_metre;
    const float *tint = palette->tints[step > 0.0 && step < KN_TINT_STEPS ? (int)step : 0];
    const float *light = palette->lights[pixel->light];
    const float edge = (float)pixel->edge * (EDGE_OPACITY / UINT8_MAX);
    const float border = (float)pixel->border * (BORDER_OPACITY / UINT8_MAX);
    for (int channel = 0; channel < 3; channel++) {
        float value = pixel->covered ? tint[channel] * light[channel] : BACKGROUND[channel];
        value = value < UINT8_MAX ? value : UINT8_MAX;
        value = mix(mix(value, EDGE_COLOUR[channel], edge), BORDER_COLOUR[channel], border);
        colour[channel] = (uint8_t)value;
    }
}

void kn_palette_paint_row(const void *user, uint32_t y, uint8_t *row)
{
    const kn_palette *palette = user;
    const size_t width = palette->canvas->width;
    for (size_t x = 0; x < width; x++)
        paint_pixel(palette, &palette->canvas->pixels[y * width + x], row + 3 * x);
}
