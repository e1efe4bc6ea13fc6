import * as v from 'valibot';
import type { Verification } from '../../reports/verification';
import { verificationMarkdown, verificationText } from '../../reports/verification-outline';
import { plural } from '../../trace/words';
import type { Trial } from '../../verify';
import { reportOf } from '../../verify/report';
import type { OpenedTrace } from '../open';
import { defineOperation } from '../operation';
import type { SourceEdits } from '../source/edits';
import { scenarioDoubts, wordingDoubts } from './doubts';
import { type Failure, openFailure, optionsFor } from './failure';
import {
  DEFAULT_BUDGET,
  type VerifyEvent,
  verifyInput,
  type VerifyOptions,
  type VerifyPlan,
} from './options';
import { announce, currentEdits, planOf, reasonNotToRun } from './plan';
import { runTrial, trialOn } from './trial';
import { bySentence } from '../../source/edits/sentence-edits';
import { describeGoodRuns, goodRunsFor } from '../good-runs';
import { estimateLine, soFar } from '../../reports/wording';

export type { VerifyEvent, VerifyOptions, VerifyPlan } from './options';
export { saveRegressionCase } from './save-case';

export const operation = defineOperation({
  input: v.strictObject(verifyInput),
  plan: (input, host) => planVerification(input.file, { ...host, ...input }),
  run: (input, host) => verify(input.file, { ...host, ...input }),
  text: (result: Verification, { advice }) => verificationText(result, advice),
  markdown: verificationMarkdown,
  verdict: ({ fixed }) => fixed,
  describe(event: VerifyEvent) {
    if (event.type === 'rerun') {
      const { purpose, outcome, problem } = event.record;
      if (purpose === 'other_run')
        return `  ${event.reruns}. a good run: ${outcome ? (outcome === 'same' ? 'as recorded' : 'differs') : problem}${soFar(event)}`;
      return `  ${event.reruns}. ${purpose === 'control' ? 'unedited' : 'as it is now'}: ${outcome ?? problem}${soFar(event)}`;
    }
    const { rerunner, judge, budget, edits, workspace, goodRuns, expectedReruns } = event.plan;
    return [
      `Re-running with ${rerunner}, in ${workspace}.`,
      `Judged by ${judge}.`,
      `${plural(edits.length, 'edit')} to the call's texts: ${estimateLine(event.plan, expectedReruns, budget)}`,
      ...(goodRuns ? [describeGoodRuns(goodRuns)] : []),
    ].join('\n');
  },
});

/** `subject` is an opened trace, or the path of a trace or of a regression case. */
export async function planVerification(
  subject: string | OpenedTrace,
  options: VerifyOptions = {},
): Promise<VerifyPlan> {
  const failure = await openFailure(subject, options);
  const good = await goodRunsOf(failure, options);
  return planOf(failure, await currentEdits(failure, options), options, good);
}

/** Tries a recorded failure against the source as it is now. */
export async function verify(
  subject: string | OpenedTrace,
  options: VerifyOptions = {},
): Promise<Verification> {
  const failure = await openFailure(subject, options);
  const found = await currentEdits(failure, options);
  const good = await goodRunsOf(failure, options);
  const plan = await planOf(failure, found, options, good);
  const { change, edits } = found;
  const trial: Trial = {
    ...trialOn(failure),
    change,
    edits,
    goodRuns: good && {
      ...good,
      change: bySentence(change),
      areAsked: good.origin !== 'same_file',
    },
    warnings: plan.problems,
    doubts: [],
  };
  const { readsSource } = trial.traits;
  if (readsSource === 'never' && found.problems.length === 0)
    trial.warnings = replayNotes(failure, found);
  const reason = reasonNotToRun(failure, found);
  if (reason) return reportOf(trial, reason);
  if (readsSource === 'always')
    trial.checkScenario = (rerun) => scenarioDoubts(failure, rerun, edits, options);
  else trial.doubts = wordingDoubts(failure, edits, options);
  trial.warnings = [...trial.warnings, ...(good?.warnings ?? [])];
  await announce(plan, options);
  return runTrial(failure, trial, plan.budget, options);
}

function goodRunsOf(failure: Failure, options: VerifyOptions) {
  const { against, budget = DEFAULT_BUDGET } = failure.choices;
  return goodRunsFor(failure, { ...optionsFor(failure, options), against }, budget);
}

/** What a replay of these edits leaves out. */
function replayNotes({ sources }: Failure, { alsoChanged = [] }: SourceEdits) {
  if (sources.writers.length === 0)
    return ['No text of the call was found in the workspace. Check that it is the right folder.'];
  return alsoChanged.map(
    (file) =>
      `${file} has also changed outside the call's texts. Only a re-run of the agent can see that.`,
  );
}
