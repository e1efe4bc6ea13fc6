import fs from 'node:fs';
import path from 'node:path';
import { CulpritError } from '../errors';
import { indexOf, readText } from './files/file-index';
import { parseFile } from './files/source-file';
import type { SourceFile } from './files/source-file';
import { standingOf } from './files/standing';
import { hashesOf, mayHold, wordFilter } from './files/word-filter';
import type { WordFilter } from './files/word-filter';

export interface WorkspaceSettings {
  /** Absolute. */
  root: string;
  /** Unsaved text, by absolute path or by path from the root. */
  buffers?: Record<string, string>;
  changedFiles?: string[];
  /** Files and folders that are never source. */
  excluded: string[];
  /** Whether a file is a trace or a report, which quotes source but is none. */
  isRecord(file: string, text: string): boolean;
  signal?: AbortSignal;
}

export interface Workspace {
  /** Every file that is searched. */
  paths: string[];
  read(file: string): SourceFile | undefined;
  /** The few files likeliest to hold a text, best first. `around` tells its twins apart. */
  likelyFiles(text: string, around?: string): SourceFile[];
  /** The files that may hold every word of a name. */
  filesNaming(name: string): string[];
  /** A file's text, without the cost of parsing it. */
  textOf(file: string): string | undefined;
}

const MOST_LIKELY_FILES = 16;
/** Bounds the work on a long text, whose opening tells its file as well as the whole would. */
const MOST_HASHES = 150;

const fromRoot = (root: string, file: string) =>
  path.relative(root, path.resolve(root, file)).replaceAll(path.sep, '/');

function buffersOf({ root, buffers = {} }: Pick<WorkspaceSettings, 'root' | 'buffers'>) {
  return new Map(Object.entries(buffers).map(([file, text]) => [fromRoot(root, file), text]));
}

/** Reads single files, with unsaved text laid over them. It never leaves the root. */
export function fileReader(settings: Pick<WorkspaceSettings, 'root' | 'buffers'>) {
  const buffers = buffersOf(settings);
  return (file: string): string | undefined => {
    const inside = fromRoot(settings.root, file);
    if (inside.startsWith('../') || path.isAbsolute(inside)) return undefined;
    return buffers.get(inside) ?? readText(path.join(settings.root, inside));
  };
}

export async function openWorkspace(settings: WorkspaceSettings): Promise<Workspace> {
  const filters = await filtersOf(settings);
  const textOf = remembered(fileReader(settings));
  const read = remembered((file) => {
    const text = textOf(file);
    return text === undefined || settings.isRecord(file, text) ? undefined : parseFile(file, text);
  });
  const paths = [...filters.keys()];
  return {
    paths,
    read,
    textOf,
    likelyFiles(text, around = '') {
      const files: SourceFile[] = [];
      for (const name of rankFiles(filters, text, around)) {
        const file = read(name);
        if (file && files.push(file) === MOST_LIKELY_FILES) break;
      }
      return files;
    },
    filesNaming(name) {
      const hashes = Object.values(hashesOf(name)).flat();
      return [...filters].flatMap(([file, filter]) =>
        hashes.every((hash) => mayHold(filter, hash)) ? [file] : [],
      );
    },
  };
}

async function filtersOf(settings: WorkspaceSettings): Promise<Map<string, WordFilter>> {
  const { root, changedFiles, signal } = settings;
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CulpritError('usage', `The workspace ${root} is not a folder. Name the agent's own.`);
  }
  const changed = changedFiles?.map((file) => fromRoot(root, file));
  const excluded = settings.excluded.map((file) => fromRoot(root, file));
  const buffers = buffersOf(settings);
  const filters = new Map<string, WordFilter>();
  for (const [file, { filter }] of await indexOf(root, changed, signal)) {
    if (!filter || excluded.some((name) => file === name || file.startsWith(`${name}/`))) continue;
    const unsaved = buffers.get(file);
    filters.set(file, unsaved === undefined ? filter : wordFilter(unsaved));
  }
  return filters;
}

function remembered<Value>(make: (file: string) => Value): (file: string) => Value | undefined {
  const made = new Map<string, Value>();
  return (file) => {
    if (!made.has(file)) made.set(file, make(file));
    return made.get(file);
  };
}

/** Rare words and word pairs count most, as in any search engine. */
function rankFiles(filters: Map<string, WordFilter>, text: string, around: string): string[] {
  const all = [...filters.values()];
  const scores = new Float64Array(all.length);
  const add = (hashes: number[], weight: number, onlyScored: boolean) => {
    for (const hash of hashes.slice(0, MOST_HASHES)) {
      const holders: number[] = [];
      all.forEach((filter, at) => {
        if ((!onlyScored || scores[at]) && mayHold(filter, hash)) holders.push(at);
      });
      const rarity = Math.log(1 + all.length / holders.length);
      for (const at of holders) scores[at] = (scores[at] ?? 0) + weight * rarity;
    }
  };
  const { words, pairs } = hashesOf(text);
  add(words, 0.5, false);
  add(pairs, 1, false);
  add(hashesOf(around).pairs, 0.25, true);
  return [...filters.keys()]
    .map((file, at) => ({ file, score: scores[at] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_LIKELY_FILES * 30)
    .map(({ file, score }) => ({ file, score: score * Math.sqrt(standingOf(file)) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}
