// Builds the .vsix, with the licence of every package that was bundled into it.
// Usage: node scripts/package.mjs [FILE.vsix]
import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const MAX_BYTES = 5_000_000;

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

function noticeFor(folder) {
  const { name, version, license, repository } = readJson(path.join(folder, 'package.json'));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[sc]e|notice|copying|copyright)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence.`);
  const source = repository && `Source: ${repository.url ?? repository}`;
  return [`${name} ${version} (${license ?? 'see below'})`, source, ...texts]
    .filter(Boolean)
    .join('\n\n');
}

await import('../esbuild.mjs');

const packageFolders = readJson('dist/inputs.json').flatMap(
  (input) => /^(?!\(disabled\)).*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const notices = [...new Set(packageFolders)].map(noticeFor).sort();
const heading = 'Culprit includes the following packages, each under its own licence.';
fs.writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  [heading, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`),
);

const packagePath = process.argv[2] ?? `culprit-${readJson('package.json').version}.vsix`;
await createVSIX({
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

const { size } = fs.statSync(packagePath);
if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, over ${MAX_BYTES}.`);
