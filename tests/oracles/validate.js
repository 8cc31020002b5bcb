// Runs Khronos's glTF validator on a file, and fails on any error or warning.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const WARNING = 1; // Errors are 0. Notes, such as that no texture uses the UVs, are higher.

const file = process.argv[2];
const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
const faults = issues.messages.filter(({ severity }) => severity <= WARNING);
for (const { code, pointer, message } of faults.slice(0, 20)) console.log(`${code} at ${pointer}: ${message}`);
console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
process.exitCode = issues.numErrors + issues.numWarnings > 0 || issues.truncated ? 1 : 0;
