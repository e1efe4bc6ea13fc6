import { CulpritError } from '../../errors';
import type { AblationReport, AblationTest, Direction } from '../../reports/diagnosis';
import type { Span } from '../../trace/model';
import type { Case } from '../briefing';
import { mean } from '../numbers';
import type { DiagnosisSession } from '../session';
import { listedFirst } from '../view/slice';
import { establishBaseline, type Baseline } from './baseline';
import { confirm } from './confirm';
import pMap from 'p-map';
import type { Ablation, AblationSettings } from './settings';
import { scheduleFor } from './significance';
import { SMALLEST_CHANGE, trialsOf, type AblationTrials } from './trials';

/** A runner file is caught varying by repeating each effect, and then the unchanged run. */
const REPEATS = 2;
/** Where runs vary, one could hide an effect. */
const NOISY_SCREENING_RUNS = 2;
/** With the unchanged run failing too, this many failures in a row show a broken runner. */
const HOPELESS_FAILURES = 3;

const UNCONFIRMED = 'Runs vary, and this change has not been confirmed by repeated runs.';
const UNCOMPARED = 'No re-run gave the recorded score. Make the runner work with no overrides.';

interface Effect {
  span: Span;
  test: AblationTest;
  direction: Direction;
}

/** A budget on a runner file caps its runs as well as its spans. */
const mayRepeat = ({ deterministic, budget }: AblationSettings) =>
  deterministic === 'no' || (deterministic === 'expected' && budget === undefined);

export function countRuns(settings: AblationSettings) {
  const spans = Math.min(settings.candidates.length, settings.budget ?? Infinity);
  const pairs = Math.max(...scheduleFor(spans).looks);
  const fewestEach = settings.deterministic === 'no' ? NOISY_SCREENING_RUNS : 1;
  const mostEach = mayRepeat(settings) ? NOISY_SCREENING_RUNS + REPEATS + 1 + 2 * pairs : 1;
  return { spans, fewest: 1 + spans * fewestEach, most: 1 + spans * mostEach };
}

/**
 * Replaces each candidate's output in turn, the likeliest first, and sees how the score moves.
 * It fills in `report` as it goes, so that Cancel keeps what is known.
 */
export async function ablate(
  diagnosed: Case,
  ablation: Ablation,
  likeliest: string[],
  report: AblationReport,
  session: DiagnosisSession,
): Promise<void> {
  const trials = trialsOf(diagnosed, ablation, session);
  const { concurrency } = session;
  const ordered = listedFirst(ablation.candidates, likeliest);
  const chosen = ordered.slice(0, ablation.budget);
  report.untested = ordered.map(({ id }) => id);
  const baseline = await establishBaseline(diagnosed, ablation, trials, session);
  const announce = (test: AblationTest) =>
    session.emit({ type: 'ablated', test, done: report.tests.length, total: chosen.length });
  const effects: Effect[] = [];

  const screenOne = async (span: Span) => {
    const runs = baseline.varies && mayRepeat(ablation) ? NOISY_SCREENING_RUNS : 1;
    const test = await screen(span, runs, baseline, trials);
    const { result } = test;
    if (result === 'harmful' || result === 'load_bearing') {
      effects.push({ span, test, direction: result });
      if (!baseline.varies && mayRepeat(ablation)) {
        baseline.varies = !(await repeats(span, test, trials));
      }
      if (ablation.deterministic !== 'declared' && !mayRepeat(ablation)) test.result = 'unrepeated';
    }
    // Once runs are seen to vary, no single run stands, not even an earlier one.
    if (baseline.varies) for (const effect of effects) withdraw(effect, UNCONFIRMED);
    report.untested.splice(report.untested.indexOf(span.id), 1);
    report.tests.push(test);
    announce(test);
    if (baseline.problem && report.tests.length >= HOPELESS_FAILURES) refuseIfAllFailed(report);
  };
  await pMap(chosen, screenOne, { concurrency }).finally(async () => {
    await session.idle();
    // A span that changed nothing shows, as an unchanged run would, that the score is reproduced.
    if (baseline.problem && !report.tests.some(({ result }) => result === 'no_effect')) {
      for (const effect of effects) withdraw(effect, UNCOMPARED);
    }
  });
  refuseIfAllFailed(report);
  if (!baseline.varies) return;
  if (!mayRepeat(ablation)) {
    session.warnings.add('Leave out the budget to let repeated runs tell effects from noise.');
    return;
  }
  report.repeated = true;
  const schedule = scheduleFor(effects.length);
  const confirmOne = async ({ span, test, direction }: Effect) => {
    const confirmed = await confirm(span, direction, trials, schedule);
    report.tests[report.tests.indexOf(test)] = confirmed;
    announce(confirmed);
  };
  await pMap(effects, confirmOne, { concurrency });
}

function withdraw({ test }: Effect, problem: string): void {
  test.result = 'undecided';
  test.problem = problem;
}

async function screen(span: Span, runs: number, baseline: Baseline, trials: AblationTrials) {
  const test: AblationTest = {
    node_id: span.id,
    node_name: span.name,
    result: 'no_effect',
    ablated: [],
    unchanged: [baseline.score],
  };
  for (let run = 0; run < runs && test.result === 'no_effect'; run += 1) {
    const trial = await trials.ablated(span);
    if (!('score' in trial)) return test.ablated.length > 0 ? test : { ...test, ...trial };
    test.ablated.push(trial.score);
    const rise = trials.rise(baseline.score, trial.score);
    if (Math.abs(rise) >= SMALLEST_CHANGE) test.result = rise > 0 ? 'harmful' : 'load_bearing';
  }
  return test;
}

async function repeats(span: Span, test: AblationTest, trials: AblationTrials) {
  for (let run = 0; run < REPEATS; run += 1) {
    const trial = await trials.ablated(span);
    if (!('score' in trial)) return false;
    if (Math.abs(trials.rise(mean(test.ablated), trial.score)) >= SMALLEST_CHANGE) return false;
    test.ablated.push(trial.score);
  }
  const control = await trials.control(span);
  // A runner that needs an override is checked against the spans that changed nothing instead.
  return (
    !('score' in control) ||
    Math.abs(trials.rise(mean(test.unchanged), control.score)) < SMALLEST_CHANGE
  );
}

function refuseIfAllFailed({ tests }: AblationReport): void {
  if (tests.length === 0 || tests.some(({ ablated }) => ablated.length > 0)) return;
  throw new CulpritError('runner', `Every ablated run failed. The first: ${tests[0]?.problem}`);
}
