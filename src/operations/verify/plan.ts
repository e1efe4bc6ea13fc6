import { CulpritError } from '../../errors';
import { mostLostRuns } from '../../experiment/investigation';
import { moduleName } from '../../source/files/in-use';
import { fileReader } from '../../source/workspace';
import { budgetWith, type GoodRuns, goodRunsPlan } from '../good-runs';
import { describeJudge } from '../judge';
import { describeRerunner } from '../rerunner';
import { findSource } from '../source';
import { editsSince, type SourceEdits } from '../source/edits';
import { type Failure, optionsFor } from './failure';
import { DEFAULT_BUDGET, type VerifyOptions, type VerifyPlan } from './options';
import { traitsOf } from '../../experiment/rerunners/traits';
import type { Host } from '../options';
import { RERUNS_PER_CALL } from '../../experiment/other-runs';
import { estimateRerun } from '../estimate';

/** A command reads its files from disk, so unsaved text is no edit to it. */
export function editsOf(failure: Failure, { buffers }: VerifyOptions): SourceEdits {
  const unsaved = traitsOf(failure.rerunner).readsSource === 'always' ? undefined : buffers;
  return editsSince(failure.sources, { workspace: failure.workspace, buffers: unsaved });
}

/** A replay sends deleted text no more, so that text must not have just moved to an imported file. */
export async function currentEdits(failure: Failure, options: VerifyOptions): Promise<SourceEdits> {
  const found = editsOf(failure, options);
  if (traitsOf(failure.rerunner).readsSource !== 'never') return found;
  const { opened, workspace } = failure;
  const textOf = fileReader({ root: workspace, buffers: options.buffers });
  for (const { file, before } of found.edits.filter(({ after }) => after === '')) {
    const { locations } = await findSource(opened, { text: before }, { ...options, workspace });
    const names = new Set(textOf(file)?.match(/[\w-]+/g));
    const moved = locations.find(
      (place) => place.file !== file && names.has(moduleName(place.file)),
    );
    if (!moved) continue;
    const problem = `${file}: its text now stands in ${moved.file}, which it may still send.`;
    return { change: {}, edits: [], problems: [...found.problems, problem] };
  }
  return found;
}

/** The answer, where a replay has nothing to try. */
export function reasonNotToRun(failure: Failure, { edits, problems }: SourceEdits) {
  if (traitsOf(failure.rerunner).readsSource !== 'never') return undefined;
  // Half of an edit is a prompt that the agent would never send, so it is not tried.
  if (problems.length > 0) return 'edit_not_found';
  // A case runs all the same: with its fix undone, it must fail.
  return edits.length === 0 && !failure.isCase ? 'nothing_edited' : undefined;
}

/** A few with the edit, and as many without it. */
const USUAL_RERUNS = 10;

export async function planOf(
  failure: Failure,
  found: SourceEdits,
  given: VerifyOptions,
  good?: GoodRuns,
): Promise<VerifyPlan> {
  const { at, rerunner, judge, workspace } = failure;
  const { edits, problems } = found;
  const { budget = budgetWith(DEFAULT_BUDGET, good) } = failure.choices;
  const { obstacleAt, readsSource, reach } = traitsOf(rerunner);
  const obstacle = obstacleAt(at);
  if (obstacle) throw new CulpritError('usage', obstacle, { options: ['agent', 'runner'] });
  const options = optionsFor(failure, given);
  const goodRuns = goodRunsPlan(good, options);
  const expected = USUAL_RERUNS + Math.ceil(RERUNS_PER_CALL.usual * (goodRuns?.calls ?? 0));
  return {
    rerunner: describeRerunner(rerunner, at, options),
    judge: describeJudge(judge, at, options),
    workspace,
    runsCode: readsSource !== 'never',
    budget,
    mostRuns: budget + mostLostRuns(budget),
    expectedReruns: reasonNotToRun(failure, found) ? 0 : Math.min(budget, expected),
    ...(await estimateRerun({ trace: failure.opened.trace, at, reach }, options)),
    edits,
    goodRuns,
    problems: readsSource === 'never' ? problems : [],
    needsConsent: failure.needsConsent,
  };
}

/** Shows the plan, and stops unless all that it runs is the user's own or has their consent. */
export async function announce<Plan extends VerifyPlan>(
  plan: Plan,
  { onEvent, consent, alwaysAsk }: Host<{ type: 'plan'; plan: Plan }>,
): Promise<void> {
  onEvent?.({ type: 'plan', plan });
  if (plan.needsConsent.length === 0 || (await consent?.(plan)) === true) return;
  const code = plan.needsConsent.map((one) => JSON.stringify(one)).join(' and ');
  const asker = alwaysAsk ? 'A saved file' : 'A file that someone else may have written';
  throw new CulpritError(
    'usage',
    `Nothing was run. ${asker} asks to run ${code}. Read it, then allow it.`,
    { options: ['yes'] },
  );
}
