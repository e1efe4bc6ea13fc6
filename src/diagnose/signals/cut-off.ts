import type { Clue } from './clue';
import type { Run } from './run';

export function cutOffReplies({ spans }: Run): Clue[] {
  return spans
    .filter((span) => span.call?.finishReason === 'length')
    .map((span) => ({
      span,
      strength: 'fault',
      fixType: 'infrastructure',
      sentence: 'The reply was cut off at the token limit.',
    }));
}
