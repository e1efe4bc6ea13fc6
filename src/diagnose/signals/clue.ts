import type { FixType } from '../../findings/finding';
import type { Span } from '../../trace/model';

/** How much one clue counts. Only a `fault` is alarming: healthy runs have the others too. */
export const WEIGHTS = { fault: 0.6, hint: 0.1, nudge: 0.05 };

/** One thing that a signal noticed about one span. */
export interface Clue {
  span: Span;
  strength: keyof typeof WEIGHTS;
  fixType: FixType;
  sentence: string;
  /** Words of the trace that show it. */
  quote?: string;
}

const QUOTE_LENGTH = 160;

/** The start of a text, on one line. */
export function excerpt(text: string): string {
  const line = text.trim().split('\n', 1)[0] ?? '';
  return line.slice(0, QUOTE_LENGTH).trimEnd();
}
