import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { walk } from './walk';
import { wordFilter } from './word-filter';
import type { WordFilter } from './word-filter';

export interface IndexEntry {
  /** Changes whenever the file does. */
  stamp: string;
  /** Missing for a file that is binary or too large. */
  filter?: WordFilter;
}

/** By path from the root, with `/`. */
export type FileIndex = ReadonlyMap<string, IndexEntry>;

export const MOST_BYTES = 4_000_000;
const FILES_BETWEEN_PAUSES = 250;
const MOST_KEPT_ROOTS = 8;

const kept = new Map<string, FileIndex>();

/**
 * The index of a folder, kept for the life of the process. A file is read again only when it has
 * changed. A caller that watches the folder names the changes, and saves the walk as well.
 */
export async function indexOf(
  root: string,
  changed: string[] | undefined,
  signal?: AbortSignal,
): Promise<FileIndex> {
  const known = kept.get(root);
  const onlyEdits = changed?.every((file) => known?.has(file) && !file.endsWith('ignore'));
  if (known && onlyEdits && changed?.length === 0) return known;
  const index = new Map(onlyEdits ? known : undefined);
  // An interrupted update must not leave an index that has missed these changes.
  if (changed?.length && !onlyEdits) kept.delete(root);
  let count = 0;
  for (const file of known && onlyEdits && changed ? changed : walk(root)) {
    const entry = entryFor(`${root}${path.sep}${file}`, known?.get(file));
    if (entry) index.set(file, entry);
    else index.delete(file);
    if (!(known && onlyEdits) && ++count % FILES_BETWEEN_PAUSES === 0) {
      await setImmediate();
      signal?.throwIfAborted();
    }
  }
  kept.delete(root);
  kept.set(root, index);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT_ROOTS)) kept.delete(old);
  return index;
}

function entryFor(file: string, known: IndexEntry | undefined): IndexEntry | undefined {
  try {
    const { size, mtimeMs, ctimeMs } = fs.statSync(file);
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
    if (known?.stamp === stamp) return known;
    const text = size <= MOST_BYTES ? readText(file) : undefined;
    return { stamp, filter: text === undefined ? undefined : wordFilter(text) };
  } catch {
    return undefined;
  }
}

/** Undefined for a file that is binary, gone or unreadable. A byte order mark is left out. */
export function readText(file: string): string | undefined {
  try {
    const text = fs.readFileSync(file, 'utf8');
    if (text.startsWith('\uFFFD\uFFFD')) return fs.readFileSync(file, 'utf16le').slice(1);
    return text.includes('\0') ? undefined : text.replace(/^\uFEFF/, '');
  } catch {
    return undefined;
  }
}
