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

/** Recursion is safe here, since it goes no deeper than the limit. */
export function nestsDeeperThan(value: Json | undefined, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (limit === 0) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (nestsDeeperThan(item, limit - 1)) return true;
  } else for (const key in value) if (nestsDeeperThan(value[key], limit - 1)) return true;
  return false;
}
