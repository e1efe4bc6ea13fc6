// The part of a triage that asks models: one plan, one budget and one journal for all of it.
import pMap from 'p-map';
import { CulpritError } from '../../errors';
import { type Investigation, Stopped } from '../../experiment/investigation';
import type { TriageReport } from '../../reports/triage';
import { plural } from '../../trace/words';
import { type Digest, digestOf } from '../../triage/digest';
import { createGroups, type Groups } from '../../triage/groups';
import { askerOf, grade, groupByMeaning, readFailure } from '../../triage/meaning';
import { proveGroups } from '../../triage/prove';
import { reportOf } from '../../triage/report';
import { findSource } from '../source';
import { type BaselineComparison, compareWith, searchDifferences } from './baseline';
import { searchForCause } from './failures';
import type { TriageOptions } from './options';
import { evenlyFromGroups, MOST_READ, provableRuns, type TriageSetup } from './setup';
import { reopen } from './survey';

const READINGS_AT_ONCE = 4;

/** Whatever stops it, what is known by then is reported. */
export async function triageWithModels(
  setup: TriageSetup,
  options: TriageOptions & { lanes: number },
  investigation: Investigation,
): Promise<TriageReport> {
  const { before, reader, failure } = setup;
  const { signal, warnings } = investigation;
  const reading = { signal, read: options.read };
  const stage = (text: string) => options.onEvent?.({ type: 'stage', text });
  const ask = reader && askerOf(reader, investigation);
  const inParallel = { concurrency: READINGS_AT_ONCE };
  let runs = setup.runs;
  let groups = createGroups(runs);
  let comparison: BaselineComparison | undefined;
  let stopped: TriageReport['stopped'];
  const warnOfLimit = (all: number, done: string) => {
    if (all > MOST_READ) warnings.add(`The model ${done} only ${MOST_READ} of ${all} runs.`);
  };
  const hasFindings = () =>
    runs.some((run, at) => run !== setup.runs[at]) ||
    groups.list().some(({ heading }) => heading.basis !== 'step');
  try {
    if (ask && failure) {
      stage('Judging the runs');
      warnOfLimit(runs.length, 'judged');
      const judged = new Map<Digest, Digest>();
      const asked: Promise<void>[] = [];
      const isKnown = ({ outcome }: Digest) => Number(outcome !== 'unknown');
      await pMap(
        reopen(runs.toSorted((a, b) => isKnown(a) - isKnown(b)).slice(0, MOST_READ), reading),
        ({ run, trace }) => {
          const graded = grade(trace, failure, ask).then((ruling) => {
            if (ruling) judged.set(run, { ...digestOf(run.file, trace, ruling), name: run.name });
          });
          asked.push(graded);
          return graded;
        },
        inParallel,
      ).finally(async () => {
        // Whatever stopped one, those that were under way are paid for.
        await Promise.allSettled(asked);
        runs = runs.map((run) => judged.get(run) ?? run);
        groups = createGroups(runs);
      });
    }
    comparison = before && (await compareWith(before, runs, reading));
    if (ask && setup.byMeaning) {
      stage('Grouping the failures by meaning');
      warnOfLimit(runs.filter(({ outcome }) => outcome === 'failed').length, 'read');
      const notes = await pMap(
        reopen(evenlyFromGroups(runs, MOST_READ), reading),
        ({ run, trace }) => readFailure(run, trace, ask),
        inParallel,
      );
      await groupByMeaning(
        notes.flatMap((note) => note ?? []),
        groups,
        ask,
      );
      await locateRules(groups, options);
    }
    if (options.rerunner) await proveAll({ runs, groups, comparison }, options, investigation);
  } catch (error) {
    await investigation.idle();
    if (signal?.aborted) stopped = 'cancelled';
    else if (error instanceof Stopped) stopped = error.reason;
    else if (error instanceof CulpritError && error.kind === 'model' && hasFindings()) {
      stopped = 'model_failed';
      warnings.add(error.message);
    } else throw error;
  }
  const lost = investigation.records.filter(({ outcome }) => outcome === null);
  if (lost[0])
    warnings.add(`${plural(lost.length, 're-run')} had no outcome. ${lost[0].problem ?? ''}`);
  return reportOf(runs, groups, {
    ...{ unreadable: setup.unreadable, warnings: [...setup.warnings, ...warnings] },
    ...{ baseline: comparison?.report, stopped, ...investigation.spent },
  });
}

async function locateRules(groups: Groups, options: TriageOptions): Promise<void> {
  const ruled = groups
    .list()
    .flatMap(({ heading: { rule }, members: [run] }) =>
      rule && run ? [[run, rule] as const] : [],
    );
  const rules = new Map(ruled);
  for await (const { run, opened } of reopen([...rules.keys()], options)) {
    const rule = rules.get(run);
    if (rule) rule.location = (await findSource(opened, { text: rule.text }, options)).locations[0];
  }
}

interface Sorted {
  runs: Digest[];
  groups: Groups;
  comparison?: BaselineComparison;
}

async function proveAll(
  { runs, groups, comparison }: Sorted,
  { onEvent, ...options }: TriageOptions & { lanes: number },
  investigation: Investigation,
): Promise<void> {
  const { provable, asked, chosen } = await provableRuns(
    runs,
    comparison,
    investigation.budget,
    options,
  );
  if (chosen < asked)
    investigation.warnings.add(
      `The budget lets only ${chosen} of ${plural(asked, 'failure')} be re-run.`,
    );
  if (provable.size < chosen) {
    const left = plural(chosen - provable.size, 'failed run');
    investigation.warnings.add(
      `${left} could not be tested: the wrong step is no call that can be replayed, or nothing says what would be right there.`,
    );
  }
  await proveGroups(
    {
      ...{ groups, runs: provable, deterministic: options.deterministic ?? false },
      onStage: (text) => onEvent?.({ type: 'stage', text }),
      async search(run, part, errorBudget) {
        const [failed, differences] = [provable.get(run), comparison?.differences.get(run)];
        if (!failed) return { miss: 'It cannot be replayed.' };
        const { judge } = failed.subjectAt();
        judge.keepIn?.(investigation.once);
        const fooled = await judge.vet?.(options.signal);
        if (fooled) return { miss: fooled };
        return comparison && differences?.some(({ undo }) => undo)
          ? searchDifferences(failed, differences, part, { ...options, errorBudget, comparison })
          : searchForCause(failed, part, { ...options, errorBudget });
      },
    },
    investigation,
  ).finally(async () => {
    await investigation.idle();
    await Promise.all([...provable.values()].map((run) => run.close()));
  });
}
