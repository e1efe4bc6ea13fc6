import fs from 'node:fs';
import path from 'node:path';
import { mayRead } from '../confinement';
import { namesIn } from '../store/files';

/** Hidden folders hold saved runs, repositories and virtual environments. */
export const isSearched = (name: string) => !/^\.|^(node_modules|site-packages)$/.test(name);

export const mayBeTrace = (file: string) =>
  /\.(json|jsonl|ndjson|eval|csv|pb|binpb)(\.(gz|zst))?$/i.test(file);

/**
 * The files that some paths name, each once: any that is named itself, and those anywhere under a
 * folder that `isWanted` accepts, in the same order on every system. A path that leads nowhere is
 * kept, so that whoever opens it can say why.
 */
export function filesUnder(paths: readonly string[], isWanted: (file: string) => boolean) {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const seen = new Set<string>();
  function visit(file: string, isNamed: boolean): string[] {
    // What lies outside the allowed folders is not even listed.
    const exists = mayRead(file) && fs.existsSync(file);
    const real = exists ? fs.realpathSync(file) : path.resolve(file);
    const stats = exists ? fs.statSync(file) : undefined;
    const isFolder = stats?.isDirectory();
    // Reading a pipe that nobody writes to would never end.
    const isPlain = !stats || stats.isFile();
    if (seen.has(real) || !(isNamed || isFolder || (isPlain && isWanted(file)))) return [];
    seen.add(real);
    if (!isFolder) return [file];
    const names = namesIn(file).filter(isSearched);
    return names.sort(compare).flatMap((name) => visit(path.join(file, name), false));
  }
  return paths.flatMap((file) => visit(file, true));
}

export const traceFilesUnder = (paths: readonly string[]) => filesUnder(paths, mayBeTrace);
