/*
 * Writes the quickstart's landscape, an island of mountains carved by rivers, as a square .r32
 * heightmap in metres with samples 16 m apart. The sea is no-data, so it is a hole in the mesh.
 *
 *     island OUT.r32
 *
 * The ground rises while rivers cut it down by the stream power law, solved as in Braun and
 * Willett, "A very efficient O(n), implicit and parallel method to solve the stream power equation"
 * (2013).
 */
#include "mountains.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 513,
    SAMPLES = SIDE * SIDE,
    AGES = 120,
    NO_RIVER = -1
};

#define CELL_SIZE 16.0
/* Metres that the heart of the island rises in one age. */
#define UPLIFT 12.0
/*
 * How far a sample sinks towards the next one downstream in an age, by the root of its catchment.
 */
#define ERODIBILITY 0.13
/* The share of the way to its neighbours' mean that soil creeps in an age. */
#define CREEP 0.4
/* The steepest that loose rock lies. */
#define TALUS_SLOPE 1.3

typedef struct island {
    double height[SAMPLES], uplift[SAMPLES], crept[SAMPLES];
    /* Each sample drains into one neighbour, so many cells away. */
    int downstream[SAMPLES];
    double reach[SAMPLES];
    /* The samples that drain through each, itself included. */
    double catchment[SAMPLES];
    /* Every sample stands before the one that it drains into. */
    int order[SAMPLES];
    uint8_t tributaries[SAMPLES];
    uint64_t random;
} island;

static double random_share(island *land)
{
    land->random = land->random * 6364136223846793005U + 1442695040888963407U;
    return (double)(land->random >> 40) / (double)(1 << 24);
}

/* 0 at sea, and rising to about 1 inland. The rim of the map is always sea. */
static double inland_share(int x, int z)
{
    const double east = 2.0 * x / (SIDE - 1) - 1.0, south = 2.0 * z / (SIDE - 1) - 1.0;
    const double from_centre = sqrt(sqrt(pow(east, 4.0) + pow(south, 4.0)) * hypot(east, south));
    const double coast = 0.8 + 0.4 * rolling_noise(1.7 * east + 3.1, 1.7 * south + 9.4, 6);
    return fmax(0.0, 1.0 - from_centre / fmin(coast, 0.98));
}

static void raise_from_sea(island *land)
{
    for (int i = 0; i < SAMPLES; i++) {
        const int x = i % SIDE, z = i / SIDE;
        const double inland = inland_share(x, z);
        const double ranges = mountain_height(x * CELL_SIZE, z * CELL_SIZE) / 700.0;
        land->uplift[i] = UPLIFT * fmin(1.0, 2.2 * inland) * (0.12 + ranges * ranges);
        land->height[i] = 200.0 * inland * (1.0 + ranges);
    }
}

/* Chance has a say, or every river would run along one of the grid's eight directions. */
static void choose_downstream(island *land, int sample)
{
    static const int STEPS[] = {-1, 1, -SIDE, SIDE, -SIDE - 1, -SIDE + 1, SIDE - 1, SIDE + 1};
    double steepest = 0.0;
    for (int i = 0; i < 8; i++) {
        const double reach = i < 4 ? 1.0 : sqrt(2.0);
        const double drop = land->height[sample] - land->height[sample + STEPS[i]];
        const double slope = drop / reach * (0.35 + random_share(land));
        if (slope > steepest) {
            steepest = slope;
            land->downstream[sample] = sample + STEPS[i];
            land->reach[sample] = reach;
        }
    }
}

static void route_rivers(island *land)
{
    memset(land->tributaries, 0, sizeof land->tributaries);
    for (int i = 0; i < SAMPLES; i++) {
        land->downstream[i] = NO_RIVER;
        land->catchment[i] = 1.0;
        if (land->uplift[i] > 0.0)
            choose_downstream(land, i);
        if (land->downstream[i] != NO_RIVER)
            land->tributaries[land->downstream[i]]++;
    }
}

static void gather_rain(island *land)
{
    int count = 0;
    for (int i = 0; i < SAMPLES; i++)
        if (land->tributaries[i] == 0)
            land->order[count++] = i;
    for (int i = 0; i < count; i++) {
        const int sample = land->order[i], next = land->downstream[sample];
        if (next == NO_RIVER)
            continue;
        land->catchment[next] += land->catchment[sample];
        if (--land->tributaries[next] == 0)
            land->order[count++] = next;
    }
}

/* From the sea upwards, so each sample sinks towards a height that is already final. */
static void cut_valleys(island *land)
{
    for (int i = SAMPLES - 1; i >= 0; i--) {
        const int sample = land->order[i], next = land->downstream[sample];
        land->height[sample] += land->uplift[sample];
        if (next == NO_RIVER)
            continue;
        const double power = ERODIBILITY * sqrt(land->catchment[sample]) / land->reach[sample];
        const double rise = (land->height[sample] - land->height[next]) / (1.0 + power);
        land->height[sample] =
            land->height[next] + fmin(rise, TALUS_SLOPE * CELL_SIZE * land->reach[sample]);
    }
}

static void creep(island *land, double share)
{
    for (int i = 0; i < SAMPLES; i++) {
        const double *at = &land->height[i];
        land->crept[i] = *at;
        if (land->uplift[i] > 0.0)
            land->crept[i] += share * ((at[-1] + at[1] + at[-SIDE] + at[SIDE]) / 4.0 - *at);
    }
    memcpy(land->height, land->crept, sizeof land->height);
}

static void shape_island(island *land)
{
    raise_from_sea(land);
    for (int age = 0; age < AGES; age++) {
        route_rivers(land);
        gather_rain(land);
        cut_valleys(land);
        creep(land, CREEP);
    }
    /* The last rivers have left single cells standing out. */
    creep(land, 0.8);
}

/* Little-endian floats, row by row. */
static int write_r32(const island *land, FILE *file)
{
    for (int i = 0; i < SAMPLES; i++) {
        const float height = land->uplift[i] > 0.0 ? (float)land->height[i] : NAN;
        uint32_t bits;
        memcpy(&bits, &height, sizeof bits);
        for (int shift = 0; shift < 32; shift += 8)
            putc((int)((bits >> shift) & 0xFF), file);
    }
    const int failed = ferror(file);
    return fclose(file) != 0 || failed;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: island OUT.r32\n", stderr);
        return 2;
    }
    static island land;
    shape_island(&land);
    FILE *file = fopen(argv[1], "wb");
    if (!file || write_r32(&land, file) != 0) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
