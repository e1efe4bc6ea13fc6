import { lookupIn } from '../../trace/lookup';
import { isDeparture, type WrongStep } from '../../trace/steps';
import { asSentence, excerpt, lineAt } from '../../trace/words';
import { type Clue, SHARES } from './clue';
import type { RunFacts } from './run/run';

/** The steps of these kinds, as clues. Errors have a signal of their own, which says more. */
export const stepsOfKind =
  (...kinds: WrongStep['kind'][]) =>
  ({ trace, steps }: RunFacts): Clue[] =>
    steps.flatMap((step) => {
      const span = kinds.includes(step.kind) && lookupIn(trace).span(step.spanId);
      return span ? [{ span, isFault: step.isFault, share: SHARES.strong, ...wordsFor(step) }] : [];
    });

function wordsFor(step: WrongStep): Pick<Clue, 'sentence' | 'quote'> {
  const { sentence, expected, actual = '', tool } = step;
  const isShown = isDeparture(step) && step.kind !== 'wrong_answer' && expected;
  const pair = isShown
    ? ` Expected: ${asSentence(excerpt(expected, 200))} Actual: ${excerpt(actual, 200)}`
    : '';
  const isCall = actual.startsWith(`${tool}(`);
  return {
    sentence: sentence + pair,
    quote: lineAt(isCall ? actual.slice(actual.indexOf('(') + 1, -1) : actual),
  };
}
