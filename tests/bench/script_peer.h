/* delatin or martini, in a Node.js that waits on a pipe for its turn. */
#ifndef KNOLL_BENCH_SCRIPT_PEER_H
#define KNOLL_BENCH_SCRIPT_PEER_H

#include "child.h"
#include "outcome.h"

typedef struct script_peer {
    const char *name;
    child node;
} script_peer;

/* Returns once the peer is warm. It prints its version, or else why it is left out. */
bool script_peer_start(script_peer *peer, const char *name);

/*
 * The time is NaN if the peer cannot mesh such a map. Only if it `inspects` are the other figures
 * set.
 */
outcome script_peer_mesh(script_peer *peer, const bench_case *subject, bool inspects);

void script_peer_finish(script_peer *peer);

#endif
