// What changed since an earlier evaluation of the same tasks.
import { CulpritError } from '../../errors';
import type { ErrorBudget } from '../../experiment/evidence';
import type { Investigation } from '../../experiment/investigation';
import { differenceLine } from '../../reports/triage-outline';
import { lookupIn } from '../../trace/lookup';
import type { Trace } from '../../trace/model';
import { commonest, differencesAt, keyOfDifference, type Undoable } from '../../triage/differences';
import type { Digest } from '../../triage/digest';
import type { Searched } from '../../triage/prove';
import { findRegression } from '../../triage/regression';
import { changesSince } from '../../triage/tasks';
import { findSource } from '../source';
import type { FailedRun } from './failures';
import type { TriageOptions } from './options';
import { type ReadOptions, reopen } from './survey';

/** Enough to see what the two evaluations' requests differ in. */
const MOST_PAIRS = 50;

export type BaselineComparison = Awaited<ReturnType<typeof compareWith>>;

export async function compareWith(baseline: Digest[], runs: Digest[], how: ReadOptions) {
  const { pairs, ...changes } = changesSince(baseline, runs);
  if (changes.tasks === 0) {
    const problem =
      'The baseline has no task in common with these runs, among those whose outcome is known.';
    throw new CulpritError('input', problem, { options: ['baseline'] });
  }
  const compared = new Map(pairs.slice(0, MOST_PAIRS).map(({ failed, good }) => [failed, good]));
  const good = new Map<Digest | undefined, Trace>();
  for await (const { run, trace } of reopen([...new Set(compared.values())], how))
    good.set(run, trace);
  const differences = new Map<Digest, Undoable[]>();
  for await (const { run, trace } of reopen([...compared.keys()], how)) {
    const named = lookupIn(trace).span(run.span_id);
    const [at, before] = [
      named?.call ? named : trace.spans.findLast(({ call }) => call),
      good.get(compared.get(run)),
    ];
    if (at && before) differences.set(run, differencesAt(trace, at, before));
  }
  return {
    report: {
      ...changes,
      pairs: differences.size,
      differences: commonest([...differences.values()]),
    },
    newlyFailing: new Set(pairs.map(({ failed }) => failed)),
    differences,
  };
}

export async function searchDifferences(
  { opened, at }: FailedRun,
  differences: Undoable[],
  part: Investigation,
  how: Omit<TriageOptions, 'onEvent'> & {
    errorBudget: ErrorBudget;
    comparison: BaselineComparison;
  },
): Promise<Searched> {
  const { errorBudget, deterministic = false, comparison } = how;
  const search = (undone: Undoable[]) =>
    findRegression(part, at, undone, { errorBudget, deterministic });
  const oldModel = differences.find((one) => one.in === 'model' && one.undo)?.before;
  const withoutModel = (why: string) => {
    part.warnings.add(`The change of model from ${oldModel} was not tested. ${why}`);
    return search(differences.filter((one) => one.in !== 'model'));
  };
  // With a stand-in, the runs that keep the change would not be of the model that failed.
  const standIn = how.endpoint?.model;
  const found =
    oldModel && standIn !== undefined && standIn !== at.call?.request.model
      ? await withoutModel(`${standIn} stands in for the recorded model.`)
      : await search(differences).catch((error: unknown) => {
          const isRefused = error instanceof CulpritError && error.kind === 'model';
          if (!oldModel || !isRefused || part.records.length > 0) throw error;
          return withoutModel(error.message);
        });
  if (!found) return { miss: 'Undoing what differs from the baseline was not shown to cure it.' };
  const keys = new Set(found.differences.map(keyOfDifference));
  const all = [...comparison.differences.values()];
  const text = found.differences.find(({ undo }) => undo?.replace)?.after;
  const places = text
    ? await findSource(opened, { text }, { ...how, signal: undefined })
    : undefined;
  const regression = {
    differences: commonest(all.map((own) => own.filter((one) => keys.has(keyOfDifference(one))))),
    evidence: found.evidence,
    location: places?.locations[0],
  };
  const title = `The change (${found.differences.map(differenceLine).join('; ')})`;
  return {
    heading: { key: `regression ${[...keys].join()}`, title, basis: 'proof', regression },
    change: found.change,
  };
}
