// A group of `triage` as one failure to repair, and the others that the repair should cure too.
import path from 'node:path';
import { CulpritError } from '../../errors';
import type { OtherRuns } from '../../experiment/other-runs';
import { listRuns } from '../../store/runs';
import type { Digest } from '../../triage/digest';
import { byTypicality } from '../../triage/features';
import { createGroups, idOf } from '../../triage/groups';
import { type OpenedTrace, runDirOf } from '../open';
import { countedRuns } from '../triage/counted';
import { failedRun, type FailedRun, refuseWholeRuns } from '../triage/failures';
import { failureInWords } from '../triage/judging';
import { contentsOf, triageReportOf } from '../triage/saved';
import { reopen, survey } from '../triage/survey';
import type { FixOptions } from './options';

const MOST_TRIED = 50;
const MOST_GOOD_RUNS = 100;

export async function openGroup(file: string, id: string, given: FixOptions) {
  const options = { ...given, onEvent: undefined };
  refuseWholeRuns(options);
  const surveyed = await survey([file], options);
  const { runs } = await countedRuns(surveyed, options);
  const { members, proof } = groupOf(id, runs, contentsOf(surveyed), options);
  if (members.length === 0)
    throw new CulpritError('usage', `${file} has no group "${id}". Triage lists its groups.`);
  const opened = new Map<Digest, FailedRun | undefined>();
  for await (const { run, opened: one } of reopen(members.slice(0, MOST_TRIED + 1), given))
    opened.set(run, failedRun(one, run, options));
  const [first, ...others] = members.flatMap((run) => opened.get(run) ?? []);
  if (!first) {
    const problem = 'No run of this group has a model call that can be replayed and judged.';
    throw new CulpritError('usage', `${problem} Say what a right answer looks like.`, {
      options: ['goodIf', 'fault'],
    });
  }
  const good = runs.filter(({ outcome }) => outcome === 'good');
  // Another attempt at a task of the group is the likeliest to be swayed by its repair.
  const tasks = new Set(members.map(({ taskKey }) => taskKey));
  good.sort((a, b) => Number(tasks.has(b.taskKey)) - Number(tasks.has(a.taskKey)));
  const beside: OpenedTrace[] = [];
  for await (const { run, opened: one } of reopen(good.slice(0, MOST_GOOD_RUNS), given))
    beside.push({ ...one, file: run.file });
  const leftOut = members.length - 1 - others.length;
  const failedRuns: OtherRuns = { runs: others, wereGood: false, leftOut };
  const { rerunner = { type: 'replay' } } = given;
  const [provenOn] = proof?.runs ?? [];
  const isProvenHere = provenOn && placeOf(provenOn) === placeOf(first);
  return {
    opened: first.recorded,
    options: {
      ...{ ...given, rerunner, at: first.at.id, judge: first.judge, failedRuns, beside },
      proof: isProvenHere ? proof : undefined,
    },
    close: () => Promise.all(others.map((run) => run.close())),
  };
}

const placeOf = ({ file, trace }: { file: string; trace: string }) =>
  JSON.stringify([path.resolve(file), trace]);

/**
 * One by step can be made again for nothing, and a proven or guessed one is in a saved triage.
 * A repair is sought on the first member: the run of the proof, or else the most typical.
 */
function groupOf(
  id: string,
  runs: Digest[],
  contents: string,
  options: Omit<FixOptions, 'onEvent'>,
) {
  const isJudged = failureInWords(options) !== undefined;
  const byStep = createGroups(runs)
    .list()
    .find(({ heading }) => idOf(heading) === id);
  const failed = new Map(
    runs
      .filter(({ outcome }) => isJudged || outcome === 'failed')
      .map((run) => [placeOf(run), run]),
  );
  for (const run of byStep && !isJudged ? [] : listRuns(runDirOf(options)).runs) {
    const groups = run.header.command === 'triage' ? triageReportOf(run)?.groups : [];
    const saved = groups?.find((group) => group.id === id);
    const members = (saved?.runs ?? []).flatMap(({ span_id, ...place }): Digest | [] => {
      const member = failed.get(placeOf(place));
      return member && isJudged ? { ...member, span_id, isJudged } : (member ?? []);
    });
    if (members.length === 0) continue;
    if (saved?.basis !== 'proof') return { members: byTypicality(members) };
    // A file that was written anew has runs of the same names, which nothing was proven on.
    return { members, proof: run.header.settings.contents === contents ? saved : undefined };
  }
  return { members: byTypicality(byStep?.members ?? []) };
}
