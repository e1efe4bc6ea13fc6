import { excerpt, type Clue } from './clue';
import type { Run } from './run';

export function unrecoveredErrors({ spans }: Run): Clue[] {
  const lastSuccess = new Map<string, number>();
  for (const [index, span] of spans.entries()) {
    if (span.status === 'ok') lastSuccess.set(span.name, index);
  }
  return spans
    .filter((span, index) => span.status === 'error' && (lastSuccess.get(span.name) ?? 0) <= index)
    .map((span) => ({
      span,
      strength: 'fault',
      fixType: 'infrastructure',
      sentence: 'It failed, and no later attempt succeeded.',
      quote: excerpt(span.error ?? ''),
    }));
}
