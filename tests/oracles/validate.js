// Runs Khronos's glTF validator on a file, and fails on any error or warning.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const file = process.argv[2];
const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 100 });
for (const { code, pointer, message } of issues.messages) console.log(`${code} at ${pointer}: ${message}`);
console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
process.exitCode = issues.numErrors + issues.numWarnings > 0 || issues.truncated ? 1 : 0;
