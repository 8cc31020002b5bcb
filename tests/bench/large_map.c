/* Prints a square of 16-bit heights. Its hills are alike everywhere, so that sizes can be compared.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_SIDE = 16385,
    OCTAVES = 6,
    MIDDLE = 32768
};

static float waves[OCTAVES][2 * MAX_SIDE];

static void make_waves(void)
{
    for (int octave = 0; octave < OCTAVES; octave++)
        for (int i = 0; i < 2 * MAX_SIDE; i++)
            waves[octave][i] = (float)sin(0.013 * pow(2.1, octave) * i + octave);
}

static uint16_t height_at(long x, long z)
{
    float height = MIDDLE;
    for (int octave = 0; octave < OCTAVES; octave++)
        height +=
            (float)(12000 >> octave) * waves[octave][octave % 2 ? x + z : x] * waves[octave][z];
    return (uint16_t)height;
}

int main(int count, char **arguments)
{
    const long side = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (side < 2 || side > MAX_SIDE) {
        (void)fprintf(stderr, "usage: large_map SIDE > FILE.r16, with SIDE up to %d\n", MAX_SIDE);
        return 2;
    }
    make_waves();
    for (long z = 0; z < side; z++) {
        uint16_t row[MAX_SIDE];
        for (long x = 0; x < side; x++)
            row[x] = height_at(x, z);
        if (fwrite(row, sizeof *row, (size_t)side, stdout) != (size_t)side)
            return 1;
    }
    return fflush(stdout) == 0 ? 0 : 1;
}
