import type { JsonObject } from '../trace/json';
import type { Score } from '../trace/model';
import { nonEmpty, numberOf, stringOf, type Value } from './values';

const VERDICTS = new Map<Value, number>([
  ...['true', 'yes', 'pass', 'correct'].map((word) => [word, 1] as const),
  ...['false', 'no', 'fail', 'incorrect'].map((word) => [word, 0] as const),
]);

/** A score, or none where the value is a label with no order. */
export function scoreOf(name: Value, given: Value, comment?: Value): Score[] {
  const word = typeof given === 'boolean' ? String(given) : stringOf(given)?.toLowerCase();
  const value = numberOf(given) ?? VERDICTS.get(word);
  if (value === undefined) return [];
  const score = { name: stringOf(name) ?? 'score', value };
  return [stringOf(comment) ? { ...score, comment: stringOf(comment) } : score];
}

/** The scores that benchmarks write beside a run. */
export function scoresIn(record: JsonObject): Score[] | undefined {
  return nonEmpty(['reward', 'score', 'is_correct'].flatMap((name) => scoreOf(name, record[name])));
}
