// A triage that paid for anything is a saved run of its paths, as a proof is of its trace.
import path from 'node:path';
import * as v from 'valibot';
import { addressOf } from '../../apis/address';
import { asSaved } from '../../experiment/choices';
import { hashOf } from '../../experiment/investigation';
import { type TriageReport, triageReportSchema } from '../../reports/triage';
import { maskedCopy } from '../../secrets/mask';
import { readReport, type Run, runsOfTrace } from '../../store/runs';
import { hashOfCode } from '../localize/setup';
import { runDirOf, workspaceOf } from '../open';
import { judgeSchema, rerunnerSchema } from '../options';
import { triageInput, type TriageOptions } from './options';
import type { TriageSetup } from './setup';

const settingsSchema = v.object({
  /** A hash of all that its re-runs and questions hold for. */
  experiment: v.string(),
  /** A hash of the runs as they were read, so that a report is never shown for other ones. */
  contents: v.string(),
  lanes: v.number(),
  budget: v.number(),
  /** What would repeat it, with `baseline` from the run folder. A function cannot be saved. */
  input: v.optional(
    v.object({
      ...v.pick(v.object(triageInput), ['baseline', 'groupBy', 'tools', 'budget', 'deterministic'])
        .entries,
      rerunner: v.optional(rerunnerSchema),
      judge: v.optional(judgeSchema),
    }),
  ),
});

type Where = { runDir?: string };

const fromRunDir = (paths: readonly string[], where: Where) =>
  paths.map((one) => path.relative(runDirOf(where), one).replaceAll(path.sep, '/'));

export function identifyPaths(paths: readonly string[], where: Where) {
  return {
    file: path.resolve(paths[0] ?? '.'),
    id: 'triage',
    fingerprint: hashOf(fromRunDir(paths, where).sort()).slice(0, 16),
  };
}

export const contentsOf = ({ runs }: Pick<TriageSetup, 'runs'>) =>
  hashOf(
    runs.map(({ trace, recorded, steps, tokens, taskKey, features }) => [
      trace,
      recorded,
      steps,
      tokens,
      taskKey,
      features,
    ]),
  );

export function experimentOf(reader: TriageSetup['reader'], options: TriageOptions): string {
  const { endpoint, rerunner, tools, deterministic = false } = options;
  const judge = options.judge && asSaved(options.judge);
  const code = hashOfCode(judge ? [judge] : [], workspaceOf(options));
  const replays = rerunner && endpoint && [addressOf(endpoint.baseUrl), endpoint.model];
  return hashOf(maskedCopy([replays, reader?.description, judge, code, tools, deterministic]));
}

export function settingsOf(setup: TriageSetup, options: TriageOptions, lanes: number) {
  const { rerunner, judge, tools, budget, deterministic } = options;
  const baseline = options.baseline && fromRunDir(options.baseline, options);
  const groupBy = setup.byMeaning ? 'meaning' : 'step';
  const input = { rerunner, judge, tools, budget, deterministic, baseline, groupBy };
  return {
    experiment: experimentOf(setup.reader, options),
    input: [rerunner, judge].some((one) => typeof one === 'function') ? undefined : input,
    contents: contentsOf(setup.surveyed),
    lanes,
    budget: setup.budget,
  };
}

/** Newest first. */
export function savedTriages(paths: readonly string[], where: Where) {
  return runsOfTrace(runDirOf(where), identifyPaths(paths, where)).flatMap((run) => {
    const settings = v.safeParse(settingsSchema, run.header.settings);
    return settings.success ? [{ run, settings: settings.output }] : [];
  });
}

export const triageReportOf = (run: Run): TriageReport | undefined =>
  readReport(run, triageReportSchema);
