// Which real VS Code this machine can run.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
export const CACHE = path.join(ROOT, '.cache');

const CODE_SERVER_VERSION = '4.114.0';
export const CODE_SERVER = path.join(CACHE, `code-server-${CODE_SERVER_VERSION}`);
export const CODE_SERVER_ENTRY = path.join(CODE_SERVER, 'share/code-server/out/node/entry.js');

export function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const files = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return files.flatMap((file) => [file, `${file}.exe`]).find((file) => fs.existsSync(file));
}

export const CHROMIUM =
  process.env.CULPRIT_TEST_CHROMIUM ??
  onPath('chromium', 'chromium-browser', 'google-chrome') ??
  ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(fs.existsSync);

const canGetCodeServer = fs.existsSync(CODE_SERVER_ENTRY) || onPath('micromamba') !== undefined;

/** Why VS Code cannot be driven through a browser here, if it cannot. */
export const WHY_NO_BROWSER_EDITOR =
  (!CHROMIUM && 'Chromium is not on PATH, and CULPRIT_TEST_CHROMIUM does not name it') ||
  (!canGetCodeServer && 'micromamba, which fetches code-server, is not on PATH') ||
  undefined;

const wanted = process.env.CULPRIT_TEST_EDITOR;
export const PREFERS_DESKTOP = wanted
  ? wanted === 'desktop'
  : onPath('code') !== undefined || !canGetCodeServer;

export function fetchCodeServer() {
  if (fs.existsSync(CODE_SERVER_ENTRY)) return;
  console.log(`Fetching code-server ${CODE_SERVER_VERSION} into ${CODE_SERVER}`);
  fs.rmSync(CODE_SERVER, { recursive: true, force: true });
  const spec = `code-server=${CODE_SERVER_VERSION}`;
  execFileSync('micromamba', ['create', '-qy', '-p', CODE_SERVER, '-c', 'conda-forge', spec]);
}

/** A skipped editor test must never pass for a green one. */
export function reportMissingEditor(what: string, why: string) {
  const message = `${what} DID NOT RUN: ${why}.`;
  if (process.env.CI) throw new Error(message);
  const rule = '!'.repeat(80);
  process.stderr.write(`\n${rule}\n${message}\n${rule}\n\n`);
}
