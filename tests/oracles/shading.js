// Checks textures in three.js, under headless Chromium. Exits with 77 where a tool is absent.
//
//     node shading.js DRAPE [PICTURE.png]
//
// DRAPE is the program of drape.c. CHROMIUM names the browser, if it is not `chromium` on the PATH.
/* global setTimeout */
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, normalize, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const GIVE_UP_MS = 120000;
const PAGE = `<script type="importmap">{"imports": {"three": "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/"}}</script>
<script>import('/oracles/shading_page.js').catch((error) =>
  fetch('/report', { method: 'POST', body: JSON.stringify({ error: String(error) }) }));</script>`;

const tests = dirname(dirname(fileURLToPath(import.meta.url)));
const chromium = process.env.CHROMIUM ?? 'chromium';
const [drape, picture] = process.argv.slice(2);

function skip(reason) {
  console.log(`skipped: ${reason}`);
  process.exit(77);
}

function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = join(request.url.endsWith('.glb') ? folder : tests, normalize(request.url));
    if (request.url === '/report') server.emit('report', JSON.parse(await text(request)));
    if (request.url === '/') response.setHeader('content-type', 'text/html').end(PAGE);
    else if (!/\.(glb|js)$/.test(path) || !existsSync(path)) response.writeHead(404).end();
    else response.setHeader('content-type', 'text/javascript').end(readFileSync(path));
  });
  return server.listen(0, '127.0.0.1');
}

async function render(folder) {
  const server = serve(folder);
  await once(server, 'listening');
  const browser = spawn(chromium, [
    '--headless', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic',
    '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `--user-data-dir=${join(folder, 'profile')}`, `http://127.0.0.1:${server.address().port}/`,
  ], { stdio: 'ignore' });
  const ended = once(browser, 'exit');
  setTimeout(() => browser.kill('SIGKILL'), GIVE_UP_MS).unref();
  const [report] = await Promise.race([
    once(server, 'report'), ended.then(() => [{ error: 'Chromium ended without a report' }])]);
  browser.kill();
  await ended;
  server.close();
  server.closeAllConnections();
  return report;
}

if (!existsSync(join(tests, 'node_modules/three'))) skip('three.js is not installed (npm ci --prefix tests)');
if (spawnSync(chromium, ['--version']).status !== 0) skip('Chromium is not installed (CHROMIUM)');

const folder = mkdtempSync(join(tmpdir(), 'knoll-'));
try {
  execFileSync(resolve(drape), { cwd: folder, stdio: 'inherit' });
  execFileSync(process.execPath, [join(tests, 'oracles/validate.js'), join(folder, 'draped.glb')], { stdio: 'inherit' });
  const report = await render(folder);
  assert.equal(report.error, undefined);
  if (picture) writeFileSync(picture, report.picture, 'base64');
  for (const [sun, mapped] of report.mapped.entries()) {
    const light = report.light[sun];
    console.log(`sun ${sun}: ${light.toFixed(2)} grey levels from the grid, ${mapped.toFixed(2)} with the map`);
    assert.ok(mapped < light / 8);
  }
  assert.deepEqual(report.corners, ['r', 'g', 'b', 'rg']);
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
