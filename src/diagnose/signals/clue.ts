import type { FixType } from '../../findings/finding';
import type { Span } from '../../trace/model';

/** One thing that a signal noticed about one span. */
export interface Clue {
  span: Span;
  /** A fault is alarming. Anything else is a hint, which healthy runs have too. */
  isFault: boolean;
  /** How much of a full hint it is, from 0 to 1. Default: 1. */
  share?: number;
  fixType: FixType;
  sentence: string;
  /** Words of the trace that show it. */
  quote?: string;
}

const QUOTE_LENGTH = 160;

/** The line around a place in a text, cut to a length that can be shown. */
export function lineAt(text: string, at = 0): string {
  const lineStart = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
  const isFar = at - lineStart > QUOTE_LENGTH / 2;
  const start = isFar ? text.lastIndexOf(' ', at - QUOTE_LENGTH / 4) + 1 : lineStart;
  const from = Math.max(start, lineStart, at - QUOTE_LENGTH / 2);
  const [line = ''] = text.slice(from, from + QUOTE_LENGTH).split('\n', 1);
  return (line.length < QUOTE_LENGTH ? line : line.replace(/(?<=\S)\s\S*$/, '')).trim();
}

/** The first few of some values, for a sentence. */
export function listed(values: string[]): string {
  const shown = values.slice(0, 3).map((value) => `"${lineAt(value)}"`);
  const rest = values.length - shown.length;
  return shown.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The usual repair for a span that produced something wrong. */
export function fixTypeOf({ kind }: Span): FixType {
  if (kind === 'llm' || kind === 'agent') return 'prompt';
  if (kind === 'retrieval') return 'retrieval';
  return kind === 'tool' ? 'infrastructure' : 'unknown';
}
