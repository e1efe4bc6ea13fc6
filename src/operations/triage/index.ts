import * as v from 'valibot';
import { CulpritError } from '../../errors';
import type { TriageReport } from '../../reports/triage';
import { triageMarkdown, triageText } from '../../reports/triage-outline';
import { createGroups } from '../../triage/groups';
import { reportOf } from '../../triage/report';
import { investigate } from '../investigate';
import { defineOperation } from '../operation';
import { rerunnerFor } from '../rerunner';
import { compareWith } from './baseline';
import { type TriageEvent, triageInput, type TriageOptions, type TriagePlan } from './options';
import { triageWithModels } from './paid';
import { describeEvent } from './progress';
import { identifyPaths, savedTriages, settingsOf } from './saved';
import { planOf, setUpTriage } from './setup';
import { reopen } from './survey';

export type { TriageEvent, TriageOptions, TriagePlan };

export const operation = defineOperation({
  input: v.strictObject(triageInput),
  async plan({ paths, ...input }, host) {
    const options = { ...host, ...input };
    return planOf(await setUpTriage(paths, options), options);
  },
  run: ({ paths, ...input }, host) => triage(paths, { ...host, ...input }),
  text: (report: TriageReport, { advice, input }) => triageText(report, advice, input.paths),
  markdown: triageMarkdown,
  failure: ({ stopped }: TriageReport) => (stopped === 'model_failed' ? 'model' : undefined),
  describe: (event: TriageEvent) => describeEvent(event),
});

/** Groups the failed runs under these files and folders. Only work that is paid for is saved. */
export async function triage(
  paths: readonly string[],
  options: TriageOptions = {},
): Promise<TriageReport> {
  const setup = await setUpTriage(paths, options);
  const { runs, before, unreadable, warnings } = setup;
  const plan = await planOf(setup, options);
  if (!plan.reader?.runs && !plan.rerunner) {
    if (options.resume)
      throw new CulpritError('usage', 'To resume a triage, repeat its settings.', {
        options: ['replay'],
      });
    const baseline = before && (await compareWith(before, runs, options)).report;
    return reportOf(runs, createGroups(runs), { unreadable, warnings, baseline });
  }

  // Each run has a rerunner of its own. This one stands for them, and says how many go at once.
  const sample = (await reopen(runs.slice(0, 1), options).next()).value ?? undefined;
  const rerunner =
    sample && options.rerunner && rerunnerFor(options.rerunner, sample.trace, options);
  const usualLanes = rerunner?.concurrency ?? 1;
  const settings = settingsOf(setup, options, usualLanes);
  const earlier = options.resume
    ? savedTriages(paths, options).find((one) => one.settings.experiment === settings.experiment)
    : undefined;
  if (options.resume && !earlier) {
    const problem =
      'No saved triage of these paths has the same endpoint, models, tools and judge.';
    throw new CulpritError('usage', `${problem} Repeat its settings, or start a new one.`);
  }
  // A resumed search must plan as it did, to ask for the re-runs that the journal has.
  const lanes = earlier?.settings.lanes ?? usualLanes;
  const budget = options.budget ?? earlier?.settings.budget ?? setup.budget;
  options.onEvent?.({ type: 'plan', plan: { ...plan, budget } });
  return investigate(
    {
      ...{
        command: 'triage',
        opened: identifyPaths(paths, options),
        earlier: earlier?.run,
        budget,
      },
      settings: { ...settings, lanes, budget },
      rerunner,
      onRerun: options.onEvent,
    },
    options,
    (investigation) => triageWithModels(setup, { ...options, lanes }, investigation),
  );
}
