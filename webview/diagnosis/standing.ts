// What may be said of a span in a diagnosis. Only a rise in the score makes it a fault.
import type { Culprit, Diagnosis } from '../../src/editor/protocol';
import type { Mark, Standing } from '../blame';

const LEADING_GUESSES = 3;

export const VERDICTS: Record<Culprit['verdict'], { standing: Standing; label: string }> = {
  proven: { standing: 'proven', label: 'Proven harmful' },
  unrepeated: { standing: 'guess', label: 'Rose once' },
  load_bearing: { standing: 'needed', label: 'Load-bearing' },
  not_confirmed: { standing: 'cleared', label: 'Not confirmed' },
  untested: { standing: 'guess', label: 'Guess' },
};

/** Re-runs showed that the run needs it, and no method blames it. */
export const isOnlyNeeded = ({ verdict, opinions }: Culprit) =>
  verdict === 'load_bearing' && opinions.every(({ method }) => method === 'ablation');

export function groupsOf(culprits: Culprit[]) {
  const unproven = culprits.filter(({ verdict }) => verdict !== 'proven');
  return {
    proven: culprits.filter(({ verdict }) => verdict === 'proven'),
    guessed: unproven.filter((culprit) => !isOnlyNeeded(culprit)),
    needed: unproven.filter(isOnlyNeeded),
  };
}

/** The blamed spans, proof before guesses. A span's rank is its place here. */
export function inListOrder(culprits: Culprit[]): Culprit[] {
  const { proven, guessed } = groupsOf(culprits);
  return [...proven, ...guessed];
}

export function marksOfDiagnosis({ culprits }: Diagnosis): Map<string, Mark> {
  const { proven, needed } = groupsOf(culprits);
  const leading = proven.length || LEADING_GUESSES;
  const marks = new Map<string, Mark>();
  for (const [index, { node_id, verdict }] of inListOrder(culprits).entries()) {
    marks.set(node_id, { ...VERDICTS[verdict], rank: index + 1, isMinor: index >= leading });
  }
  for (const { node_id } of needed) marks.set(node_id, { standing: 'needed', isMinor: true });
  return marks;
}
