/* terrain_peer.js describes what goes through the pipes. */
#include "script_peer.h"

#include "stop.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>

bool script_peer_start(script_peer *peer, const char *name)
{
    static const char READY[] = "ready ";
    const char *const arguments[] = {"node", "--expose-gc", KNOLL_PEER_SCRIPT, name, NULL};
    peer->name = name;
    if (!child_start(&peer->node, arguments, false)) {
        printf("- %s is left out, as Node.js cannot be started: %s.\n", name, strerror(errno));
        return false;
    }
    char line[256];
    const char *greeting = fgets(line, sizeof line, peer->node.output);
    if (greeting && strncmp(greeting, READY, strlen(READY)) == 0) {
        printf("- %s", greeting + strlen(READY));
        return true;
    }
    printf("- %s is left out, as %s", name, greeting ? greeting : "Node.js gave no answer.\n");
    child_finish(&peer->node);
    return false;
}

static void send_case(script_peer *peer, const bench_case *subject, bool inspects)
{
    const knoll_heightfield *field = &subject->field;
    const double request[] = {(double)field->width, (double)field->height, subject->max_error,
                              inspects};
    const size_t samples = (size_t)(field->width * field->height);
    /* A peer that has died is to be named, and not to end the benchmark in silence. */
    void (*const handler)(int) = signal(SIGPIPE, SIG_IGN);
    if (fwrite(request, sizeof request, 1, peer->node.input) != 1 ||
        fwrite(subject->heights, sizeof(float), samples, peer->node.input) != samples ||
        fflush(peer->node.input) != 0)
        stop("%s ended before it had read %s", peer->name, subject->name);
    signal(SIGPIPE, handler);
}

static void receive(script_peer *peer, void *bytes, size_t size)
{
    if (fread(bytes, size, 1, peer->node.output) != 1)
        stop("%s ended before it had answered", peer->name);
}

static void receive_triangle(script_peer *peer, const bench_case *subject, terrain_shape *shape)
{
    uint32_t places[3][2];
    receive(peer, places, sizeof places);
    shape_point corners[3];
    for (int i = 0; i < 3; i++) {
        const int64_t x = places[i][0], z = places[i][1];
        if (x >= subject->field.width || z >= subject->field.height)
            stop("%s has a vertex outside %s", peer->name, subject->name);
        corners[i] =
            (shape_point){(double)x, subject->heights[z * subject->field.width + x], (double)z};
    }
    shape_add_triangle(shape, subject, corners);
}

outcome script_peer_mesh(script_peer *peer, const bench_case *subject, bool inspects)
{
    send_case(peer, subject, inspects);
    struct {
        double seconds, bytes, triangles;
    } answer;
    receive(peer, &answer, sizeof answer);
    outcome run = {.seconds = answer.seconds, .peak_bytes = answer.bytes};
    while (run.shape.triangles < answer.triangles)
        receive_triangle(peer, subject, &run.shape);
    return run;
}

void script_peer_finish(script_peer *peer)
{
    if (!child_finish(&peer->node))
        stop("%s ended with an error", peer->name);
}
