import { excerpt } from '../trace/words';
import type { RootCause, Tally } from './localize-report';

const total = ({ same, fixed, other }: Tally) => same + fixed + other;

/** What a cause may be called. Only one that fixes the output is "proven". */
export function causeTitle({
  effect,
  intervention,
  judged_on,
  source_of_claim,
}: RootCause): string {
  if (effect === 'fixes')
    return intervention === 'restore' ? 'Proven cause: missing context' : 'Proven cause';
  if (source_of_claim) return 'Source of the wrong claim';
  return judged_on === 'choice' ? "Changes an earlier call's choice" : 'Changes the outcome';
}

/** Such as "without it: fixed 3 of 3 · with it: wrong 3 of 3". */
export function evidenceLine({
  effect,
  intervention,
  judged_on,
  evidence,
  pieces,
}: RootCause): string {
  const { changed, unchanged } = evidence;
  const it = pieces.length > 1 ? 'them' : 'it';
  const [test, control] = intervention === 'remove' ? ['without', 'with'] : ['with', 'without'];
  const success =
    effect === 'fixes' ? `fixed ${changed.fixed}` : `changed ${changed.fixed + changed.other}`;
  const failure = `${judged_on === 'choice' ? 'the same' : 'wrong'} ${unchanged.same}`;
  return `${test} ${it}: ${success} of ${total(changed)} · ${control} ${it}: ${failure} of ${total(unchanged)}`;
}

export function causeSummary(cause: RootCause): string {
  const [first, ...others] = new Set(cause.pieces.map(({ text }) => text));
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  const caveat = cause.fidelity === 'approximate' ? ', confirmed on an approximation' : '';
  return `${causeTitle(cause)}${caveat}: "${excerpt(first ?? '', 120)}"${more}`;
}
