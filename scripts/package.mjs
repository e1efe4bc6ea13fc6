// Builds the .vsix.
// Usage: node scripts/package.mjs [FILE.vsix]
import fs from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const MAX_BYTES = 5_000_000;

await import('../esbuild.mjs');

const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const packagePath = process.argv[2] ?? `culprit-${version}.vsix`;
await createVSIX({
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

const { size } = fs.statSync(packagePath);
if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, over ${MAX_BYTES}.`);
