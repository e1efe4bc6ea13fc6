import type { AblationTest } from '../../reports/diagnosis';
import type { Span } from '../../trace/model';
import { mean } from '../numbers';
import { chanceOfSoHigh, type Schedule } from './significance';
import { SMALLEST_CHANGE, type AblationTrials } from './trials';

/** From this many pairs on, arms that show no difference end the test. */
const FEWEST_PAIRS = 3;

/**
 * Tests a change that one run showed, on fresh pairs of runs with and without the span's output.
 * That first run chose the direction, so it is no part of the evidence.
 */
export async function confirm(
  span: Span,
  direction: 'harmful' | 'load_bearing',
  trials: AblationTrials,
  { looks, threshold }: Schedule,
): Promise<AblationTest> {
  const sign = direction === 'harmful' ? 1 : -1;
  const inPercent = (score: number) => Math.round(sign * 100 * trials.rise(0, score));
  const ablated: number[] = [];
  const unchanged: number[] = [];
  const test = { node_id: span.id, node_name: span.name, ablated, unchanged };
  let problem = 'The scores differ, but no more than noise could explain.';

  for (let pairs = 1; pairs <= Math.max(...looks); pairs += 1) {
    const [without, withIt] = [await trials.ablated(span), await trials.control(span)];
    if ('score' in without) ablated.push(without.score);
    else problem = without.problem;
    if ('score' in withIt) unchanged.push(withIt.score);
    else problem = withIt.problem;
    if (Math.min(ablated.length, unchanged.length) < FEWEST_PAIRS) continue;

    const change = sign * trials.rise(mean(unchanged), mean(ablated));
    if (change < SMALLEST_CHANGE) return { ...test, result: 'no_effect' };
    if (!looks.includes(pairs)) continue;
    const chance = chanceOfSoHigh(ablated.map(inPercent), unchanged.map(inPercent));
    if (chance <= threshold) return { ...test, result: direction };
  }
  return { ...test, result: 'undecided', problem };
}
