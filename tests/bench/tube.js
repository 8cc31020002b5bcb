// Prints three.js's revision, and the best seconds that its TubeGeometry takes for the coil of
// suite_sweep.c. Arguments: spans, rings in a span, segments round a ring, repeats.
import { performance } from 'node:perf_hooks';
import { CatmullRomCurve3, REVISION, TubeGeometry, Vector3 } from 'three';

const WARM_UP_SECONDS = 0.5;
const [spans, ringsInSpan, segments, repeats] = process.argv.slice(2).map(Number);
const nodes = Array.from(
  { length: spans + 1 },
  (_, i) => new Vector3(10 * i, 3 * Math.sin(0.7 * i), 8 * Math.cos(0.4 * i)),
);

function timeTube() {
  const start = performance.now();
  const tube = new TubeGeometry(new CatmullRomCurve3(nodes), spans * ringsInSpan, 1, segments);
  const seconds = (performance.now() - start) / 1000;
  if (tube.index.count !== 6 * spans * ringsInSpan * segments) throw new Error('another tube');
  return seconds;
}

for (let spent = 0; spent < WARM_UP_SECONDS; ) spent += timeTube();
console.log(REVISION, Math.min(...Array.from({ length: repeats }, timeTube)));
