// Meshes maps for script_peer.c with delatin or martini, whichever the argument names.
//
// It greets with a line: "ready" and its versions, or why it cannot run. Then, until its input ends:
//   in:  doubles for width, height, bound, and whether to inspect; then the heights, as floats
//   out: doubles for seconds (NaN if the map does not suit), bytes held, and triangles that follow;
//        then column and row of each of their corners, as 32-bit integers
import { readFileSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { performance } from 'node:perf_hooks';

const WARM_UP_SECONDS = 0.5;
const WARM_UP_SIDE = 257;

// `prepare` is not timed. It returns what is: a function that meshes the map.
const PEERS = {
  delatin: {
    package: 'delatin',
    suits: () => true,
    prepare: (Delatin, map) => () => {
      const mesher = new Delatin(map.heights, map.width, map.height);
      mesher.run(map.bound);
      return { mesher, vertices: mesher.coords, triangles: mesher.triangles };
    },
  },
  martini: {
    package: '@mapbox/martini',
    suits: ({ width, height }) => width === height && width > 2 && Math.log2(width - 1) % 1 === 0,
    prepare: (Martini, map) => {
      const tables = new Martini(map.width);
      return () => {
        const mesher = tables.createTile(map.heights);
        return { mesher, ...mesher.getMesh(map.bound) };
      };
    },
  },
};

// False if the input ends first.
function receive(array) {
  for (let done = 0; done < array.byteLength; ) {
    const count = readSync(0, array, done, array.byteLength - done, null);
    if (count === 0) return false;
    done += count;
  }
  return true;
}

function send(array) {
  for (let done = 0; done < array.byteLength; ) {
    done += writeSync(1, array, done, array.byteLength - done);
  }
}

// Array buffers are freed in the background, and the next collection waits for that.
function bytesAlive() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function warmUp(peer, Mesher) {
  const side = WARM_UP_SIDE;
  const heights = Float32Array.from({ length: side * side }, (_, i) => {
    const [x, z] = [i % side, Math.floor(i / side)];
    return 20 * Math.sin((x * z) / 900) + Math.cos(x / 3);
  });
  const run = peer.prepare(Mesher, { width: side, height: side, bound: 0.5, heights });
  const end = performance.now() + 1000 * WARM_UP_SECONDS;
  while (performance.now() < end) run();
  return run();
}

function cornersOf({ vertices, triangles }) {
  const corners = new Uint32Array(2 * triangles.length);
  triangles.forEach((vertex, i) => {
    corners[2 * i] = vertices[2 * vertex];
    corners[2 * i + 1] = vertices[2 * vertex + 1];
  });
  return corners;
}

// What is being measured is held here, as the compiler may drop a local after its last use.
const held = { warm: null, mesh: null };

function answer(peer, Mesher, map, inspects) {
  if (!peer.suits(map) || map.heights.includes(NaN)) return send(Float64Array.of(NaN, NaN, 0));
  // A forced collection slows the run after it, so there is none unless memory is asked for.
  const before = inspects ? bytesAlive() : NaN;
  const run = peer.prepare(Mesher, map);
  const start = performance.now();
  held.mesh = run();
  const seconds = (performance.now() - start) / 1000;
  const bytes = inspects ? bytesAlive() - before : NaN;
  const corners = inspects ? cornersOf(held.mesh) : new Uint32Array(0);
  held.mesh = null;
  send(Float64Array.of(seconds, bytes > 0 ? bytes : NaN, corners.length / 6));
  send(corners);
}

async function serve(name) {
  const peer = PEERS[name];
  let manifest;
  try {
    manifest = createRequire(import.meta.url).resolve(`${peer.package}/package.json`);
  } catch {
    return writeSync(1, 'it is not installed: run `npm ci --prefix tests`.\n');
  }
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  const { default: Mesher } = await import(peer.package);
  // With no mesher alive, a collection would discard the code that was compiled for it.
  held.warm = warmUp(peer, Mesher);
  writeSync(1, `ready ${name} ${version} runs on Node.js ${process.versions.node}, warmed up.\n`);

  for (const request = new Float64Array(4); receive(request); ) {
    const [width, height, bound, inspects] = request;
    const heights = new Float32Array(width * height);
    if (!receive(heights)) throw new Error('the heights are cut short');
    // As doubles, the sizes would slow down each index that is made of them.
    answer(peer, Mesher, { width: width | 0, height: height | 0, bound, heights }, inspects);
  }
}

await serve(process.argv[2]);
