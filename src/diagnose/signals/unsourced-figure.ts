import { listed, type Clue } from './clue';
import type { Run } from './run/run';

/** With this many, the hint is at its full strength. */
const MANY = 3;

/** Figures that a model brought into the run by itself, and that later steps built on. */
export function unsourcedFigures({ contributions }: Run): Clue[] {
  return contributions.flatMap(({ span, fresh }): Clue[] => {
    const figures = fresh.filter(({ kind, lastUsedBy }) => kind === 'figure' && lastUsedBy);
    if (span.kind !== 'llm' || figures.length === 0) return [];
    const shown = listed(figures.map(({ text }) => text));
    const sentence = `It states figures that no earlier step had, and later steps use them: ${shown}.`;
    const share = Math.min(1, figures.length / MANY);
    return [{ span, isFault: false, share, fixType: 'prompt', sentence }];
  });
}
