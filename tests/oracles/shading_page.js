// Runs in the browser: renders drape.c's files from above, with north at the top, and reports back.
/* global document, fetch */
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const SIZE = 256;
const HALF_MAP = 64;
const SUNS = [[1, 0.8, 0], [0, 0.8, -1]];
const FILES = ['grid', 'light', 'mapped', 'draped'];

const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIZE, SIZE);
const camera = new THREE.OrthographicCamera(-HALF_MAP, HALF_MAP, HALF_MAP, -HALF_MAP, 1, 200);
camera.position.set(HALF_MAP, 100, HALF_MAP);
camera.up.set(0, 0, -1);
camera.lookAt(HALF_MAP, 0, HALF_MAP);

const sheet = document.createElement('canvas');
sheet.width = SIZE * FILES.length;
sheet.height = SIZE * SUNS.length;
const context = sheet.getContext('2d');

function difference(a, b) {
  return a.reduce((sum, value, i) => (i % 4 === 0 ? sum + Math.abs(value - b[i]) : sum), 0) / SIZE ** 2;
}

// Which of red, green and blue are lit, a little way in from each corner.
function corners(pixels) {
  const [near, far] = [4, SIZE - 5];
  return [[near, near], [far, near], [near, far], [far, far]].map(([x, y]) => {
    const colour = pixels.slice(4 * (y * SIZE + x)).slice(0, 3);
    return [...'rgb'].filter((_, i) => colour[i] > Math.max(...colour) / 2).join('');
  });
}

const renders = {};
for (const [column, name] of FILES.entries()) {
  const { scene } = await new GLTFLoader().loadAsync(`/${name}.glb`);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  scene.add(sun);
  renders[name] = SUNS.map((direction, row) => {
    sun.position.set(...direction);
    renderer.render(scene, camera);
    context.drawImage(renderer.domElement, column * SIZE, row * SIZE);
    return context.getImageData(column * SIZE, row * SIZE, SIZE, SIZE).data;
  });
}
const fromGrid = (name) => renders[name].map((pixels, i) => difference(pixels, renders.grid[i]));
await fetch('/report', {
  method: 'POST',
  body: JSON.stringify({
    light: fromGrid('light'),
    mapped: fromGrid('mapped'),
    corners: corners(renders.draped[1]),
    picture: sheet.toDataURL().split(',')[1],
  }),
});
