import type { JsonObject } from '../../../trace/json';
import type { Draft } from '../../draft';
import { scoreOf } from '../../scores';
import { at, listOf, stringOf } from '../../values';

/** The number in `stage#n`, which rises through a run. */
const orderOf = (step: string) => Number(/#(\d+)/.exec(step)?.[1]);

/**
 * Every stage has a score, but few are spans. A stage that is none, such as the one that prepares
 * the final answer, passes its score to the call or tool before it, which keeps the lowest.
 */
export function addQuality(spans: Map<string, Draft>, byStep: JsonObject): void {
  const working = [...spans.values()].filter(({ kind }) => kind === 'llm' || kind === 'tool');
  for (const [step, entry] of Object.entries(byStep)) {
    const factors = listOf(at(entry, 'factors')).flatMap((factor) => stringOf(factor) ?? []);
    const [score] = scoreOf('quality', at(entry, 'score'), factors.join('; '));
    if (!score || (!spans.has(step) && score.value >= 1)) continue;
    const span = spans.get(step) ?? working.findLast(({ id }) => orderOf(id) < orderOf(step));
    if (span && score.value < (span.scores?.[0]?.value ?? Infinity)) span.scores = [score];
  }
}
