"""A map that no turn or mirror leaves the same, in Blender's axes: x east, y north, z up.

Its north-west corner is (0, 0), so y is negative all over it.
"""

import numpy as np

COLUMNS, ROWS, CELL = 97, 65, 2.0
WIDTH, DEPTH = (COLUMNS - 1) * CELL, (ROWS - 1) * CELL
PEAK = (144.0, -30.0)
PIT = (40.0, -36.0)

# From west to east through the south, where the ground is a plane.
ROAD_START, ROAD_END = np.array([16.0, -112.0]), np.array([176.0, -88.0])
ROAD_WIDTH = 8.0

# By (is north, is east).
COLOURS = {(True, False): (1, 0, 0), (True, True): (0, 1, 0),
           (False, False): (0, 0, 1), (False, True): (1, 1, 0)}


def height(x, y):
    def bump(centre):
        return np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / 16.0 ** 2)

    return 10 + 0.03 * x + 30 * bump(PEAK) - 12 * bump(PIT)


def normal(x, y):
    step = 1e-3
    slope = np.stack([height(x - step, y) - height(x + step, y),
                      height(x, y - step) - height(x, y + step),
                      np.full(np.shape(x), 2 * step)], axis=-1)
    return slope / np.linalg.norm(slope, axis=-1, keepdims=True)


def colour(x, y):
    table = np.array([[COLOURS[north, east] for east in (False, True)] for north in (False, True)])
    return table[(y > -DEPTH / 2).astype(int), (x > WIDTH / 2).astype(int)]


def along_road(x, y):
    """Gives the share of the road's length, and the metres from its centre line."""
    run = ROAD_END - ROAD_START
    east, north = x - ROAD_START[0], y - ROAD_START[1]
    return ((east * run[0] + north * run[1]) / run.dot(run),
            abs(east * run[1] - north * run[0]) / np.linalg.norm(run))


def write_heights(path):
    x, y = np.meshgrid(np.arange(COLUMNS) * CELL, np.arange(ROWS) * -CELL)
    height(x, y).astype("<f4").tofile(path)


def write_road(path):
    """A path file has z to the south."""
    with open(path, "w", encoding="ascii") as file:
        file.write("x,z\n" + "".join(f"{x},{-y}\n" for x, y in (ROAD_START, ROAD_END)))
