import { leavesOf, type Piece } from '../trace/piece';
import { wordsOf } from '../trace/words';
import { taskLeaves } from './targets';

/**
 * The leaves of `among` that hold what the claim adds to the question: one of its numbers, or a
 * good part of its words.
 */
export function holdersOfClaim(claim: string, among: Piece[], context: Piece[]): Set<Piece> {
  const task = taskLeaves(context);
  const asked = new Set([...task].flatMap(({ text }) => wordsOf(text)));
  const claimed = new Set(wordsOf(claim).filter((word) => !asked.has(word)));
  const holdsClaim = (leaf: Piece) => {
    if (task.has(leaf) || leaf.kind === 'tool_schema' || leaf.kind === 'arg') return false;
    const own = new Set(wordsOf(leaf.text));
    const shared = [...own].filter((word) => claimed.has(word));
    if (shared.some((word) => /\d/.test(word))) return true;
    const least = Math.max(Math.min(2, claimed.size || 2), Math.min(own.size, claimed.size) / 4);
    return shared.length >= least;
  };
  return new Set(leavesOf(among).filter(holdsClaim));
}
