import { CulpritError } from '../../errors';
import { mostLostRuns } from '../../experiment/investigation';
import { replayApproximations } from '../../experiment/rerunners/call-replay';
import { lacksTools } from '../../trace/missing-tools';
import type { Digest } from '../../triage/digest';
import { createGroups } from '../../triage/groups';
import { estimateRerun } from '../estimate';
import { describeJudge } from '../judge';
import { analysisModelOf } from '../models';
import { describeRerunner } from '../rerunner';
import { learnSecrets } from '../secrets';
import { type BaselineComparison, compareWith } from './baseline';
import { countedRuns } from './counted';
import { failedRun, type FailedRun, refuseWholeRuns } from './failures';
import { failureInWords } from './judging';
import { defaultBudget, type TriageOptions, type TriagePlan } from './options';
import { reopen, survey } from './survey';

/** A model reads no more runs than this, for each of judging and grouping. */
export const MOST_READ = 300;
const TOKENS_A_READING = 2500;
const USUAL_SEARCH = 25;

export type TriageSetup = Awaited<ReturnType<typeof setUpTriage>>;

/** Reads the files and makes every choice. Nothing is sent. */
export async function setUpTriage(paths: readonly string[], options: TriageOptions) {
  learnSecrets(options);
  refuseWholeRuns(options);
  const surveyed = await survey(paths, options);
  const found = await countedRuns(surveyed, options);
  const { failure, byMeaning, reader } = readerFor(options);
  const mayFail = found.runs.filter(({ outcome }) => failure !== undefined || outcome === 'failed');
  const budget = options.rerunner ? (options.budget ?? defaultBudget(mayFail.length)) : 0;
  return { ...found, surveyed, paths, failure, byMeaning, reader, budget };
}

/** The model that reads runs, if any does, and what it reads them for. */
export function readerFor(options: TriageOptions) {
  const failure = failureInWords(options);
  const byMeaning = (options.groupBy ?? (options.analysis ? 'meaning' : 'step')) === 'meaning';
  return {
    failure,
    byMeaning,
    reader: byMeaning || failure ? analysisModelOf(options) : undefined,
  };
}

/** So that a limit on how many runs are looked at leaves no group out. */
export function evenlyFromGroups(runs: Digest[], most: number): Digest[] {
  return createGroups(runs)
    .list()
    .flatMap(({ members }) => members.map((run, at) => ({ run, share: at / members.length })))
    .sort((a, b) => a.share - b.share)
    .slice(0, most)
    .map(({ run }) => run);
}

/** The failures to prove causes on. With a baseline, only those that are new. */
export async function provableRuns(
  runs: Digest[],
  comparison: BaselineComparison | undefined,
  budget: number,
  options: TriageOptions,
) {
  const wanted = runs.filter((run) => !comparison || comparison.newlyFailing.has(run));
  const chosen = new Set(evenlyFromGroups(wanted, Math.max(MOST_READ / 3, budget / 3)));
  const provable = new Map<Digest, FailedRun>();
  for await (const { run, opened } of reopen(
    runs.filter((one) => chosen.has(one)),
    options,
  )) {
    const failed = failedRun(opened, run, options);
    if (failed) provable.set(run, failed);
  }
  return {
    provable,
    asked: wanted.filter(({ outcome }) => outcome === 'failed').length,
    chosen: chosen.size,
  };
}

export async function planOf(setup: TriageSetup, options: TriageOptions): Promise<TriagePlan> {
  const { runs, before, reader, failure, byMeaning, budget } = setup;
  const failed = runs.filter(({ outcome }) => outcome === 'failed').length;
  const mayFail = failure ? runs.length : failed;
  const read =
    Math.min(MOST_READ, failure ? runs.length : 0) + Math.min(MOST_READ, byMeaning ? mayFail : 0);
  const plan: TriagePlan = {
    ...{ runs: runs.length, failed, budget, mostRuns: budget && budget + mostLostRuns(budget) },
    reader: reader && { model: reader.description, runs: read, tokens: read * TOKENS_A_READING },
    ...{ provable: 0, expectedReruns: 0, tokensPerRerun: 0, approximations: [] },
  };
  const { rerunner } = options;
  if (!rerunner) return plan;
  // Until a model has judged them, any run may turn out to have failed.
  const suspected = failure
    ? runs.map((run): Digest => ({ ...run, outcome: 'failed', isJudged: true }))
    : runs;
  const comparison = before && !failure ? await compareWith(before, runs, options) : undefined;
  const { provable, asked } = await provableRuns(suspected, comparison, budget, options);
  if (provable.size === 0) {
    if (asked === 0) return plan;
    const problem =
      'No failed run has a model call that can be replayed and judged. Say what a right answer looks like.';
    throw new CulpritError('usage', problem, { options: ['goodIf', 'fault'] });
  }
  const estimates = await Promise.all(
    [...provable.values()].map(({ opened: { trace }, at }) =>
      estimateRerun({ trace, at, reach: 'call' }, options),
    ),
  );
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  // Runs of a mixed folder go to different providers, and the plan must name them all.
  const each = (describe: (run: FailedRun) => string | string[]) => [
    ...new Set([...provable.values()].flatMap(describe)),
  ];
  const groups = createGroups([...provable.keys()]).list().length;
  return {
    ...plan,
    rerunner: each(({ at }) => describeRerunner(rerunner, at, options)).join(' and '),
    judge: each(({ judge, at }) => describeJudge(judge, at, options)).join(' or '),
    earlierModels: comparison?.report.differences.flatMap((one) =>
      one.in === 'model' && one.before ? one.before : [],
    ),
    provable: provable.size,
    expectedReruns: Math.min(budget, 2 * groups * USUAL_SEARCH + 7 * provable.size),
    tokensPerRerun: Math.round(mean(estimates.map(({ tokensPerRerun }) => tokensPerRerun))),
    costPerRerun: mean(estimates.map(({ costPerRerun }) => costPerRerun ?? NaN)) || undefined,
    approximations: each(({ at: { call } }) =>
      call ? replayApproximations(call, options.endpoint?.model) : [],
    ),
    takesTools: [...provable.values()].some(
      ({ at: { call } }) => call && (lacksTools(call) || call.recordedTools !== undefined),
    ),
  };
}
