import { CulpritError } from '../errors';
import type { Json } from '../trace/json';

/** Just under the longest string that V8 can hold. */
export const MAX_BYTES = 500_000_000;
export const MAX_SPANS = 1_000_000;
/** Each call of a transcript lists the history before it, so memory grows with the square. */
export const MAX_TRANSCRIPT_MESSAGES = 10_000;
export const MAX_DEPTH = 500;

export function tooLarge(name: string): CulpritError {
  const limit = `${MAX_BYTES / 1e6} MB`;
  return new CulpritError('input', `${name} holds over ${limit}. Export fewer runs per file.`);
}

export function nestsDeeperThan(value: Json | undefined, limit: number): boolean {
  let level = typeof value === 'object' && value !== null ? [value] : [];
  for (let depth = 0; level.length > 0; depth += 1) {
    if (depth >= limit) return true;
    const next: typeof level = [];
    for (const parent of level) {
      for (const child of Array.isArray(parent) ? parent : Object.values(parent)) {
        if (typeof child === 'object' && child !== null) next.push(child);
      }
    }
    level = next;
  }
  return false;
}
