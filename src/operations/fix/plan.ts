import { RERUNS_PER_CALL } from '../../experiment/other-runs';
import { MOST_WORDINGS } from '../../fix/stages';
import { estimateLine } from '../../reports/wording';
import { plural } from '../../trace/words';
import { describeGoodRuns } from '../good-runs';
import { planOf as proofPlan } from '../localize/plan';
import { planOf as trialPlan } from '../verify/plan';
import type { FixPlan } from './options';
import type { FixSetup } from './setup';

/** The baseline, some batches, and one confirmation. */
const USUAL_SEARCH = 25;
const USUAL_PER_IDEA = 4;

export async function planOf(setup: FixSetup): Promise<FixPlan> {
  const { failure, options, good, budget, writer, isCauseKnown } = setup;
  const trial = await trialPlan(
    { ...failure, choices: { budget } },
    { change: {}, edits: [], problems: [] },
    options,
    good,
  );
  const { runsTools, approximations, takesTools, expectedReruns } = await proofPlan(
    setup.localize,
    options,
  );
  const ideas = (options.try?.length ?? 0) + (options.tryModel?.length ?? 0);
  const others =
    RERUNS_PER_CALL.usual * (trial.goodRuns?.calls ?? 0) +
    RERUNS_PER_CALL.most * (options.failedRuns?.runs.length ?? 0);
  const expected =
    (isCauseKnown ? 0 : expectedReruns) + USUAL_SEARCH + USUAL_PER_IDEA * ideas + others;
  return {
    ...{ ...trial, runsTools, approximations, takesTools },
    expectedReruns: Math.min(budget, Math.ceil(expected)),
    writer: writer && { model: writer.description, mostWordings: MOST_WORDINGS },
    searchesForCause: !isCauseKnown,
    writes: options.write ?? false,
  };
}

export function describePlan(plan: FixPlan): string {
  const { rerunner, judge, budget, expectedReruns, writer, mostRuns } = plan;
  return [
    `Re-running with ${rerunner}, judged by ${judge}.`,
    `Looking for a repair: ${estimateLine(plan, expectedReruns, budget)}`,
    plan.runsTools && `The command may run up to ${mostRuns} times. Its tools really run.`,
    !plan.searchesForCause && 'The saved proof is used.',
    writer && `${writer.model} is asked for up to ${plural(writer.mostWordings, 'wording')}.`,
    describeGoodRuns(plan.goodRuns),
    plan.writes
      ? `A repair that works will be written into ${plan.workspace}.`
      : 'No file is changed.',
    ...plan.approximations.map((reason) => `An approximation: ${reason}`),
  ]
    .filter(Boolean)
    .join('\n');
}
