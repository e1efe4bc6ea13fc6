import * as v from 'valibot';
import type { FixReport } from '../../reports/fix';
import { attemptOutcome, fixMarkdown, fixText } from '../../reports/fix-outline';
import { type OpenedTrace, openInput } from '../open';
import { defineOperation } from '../operation';
import { announce } from '../verify/plan';
import {
  type FixEvent,
  fixInput,
  type FixOptions,
  type FixPlan,
  type GroupOptions,
} from './options';
import { describePlan, planOf } from './plan';
import { runSearch } from './run';
import { setUpFix } from './setup';
import { writeEdits } from './write';
import { soFar } from '../../reports/wording';

export type { FixEvent, FixOptions, FixPlan };

export const operation = defineOperation({
  input: v.strictObject(fixInput),
  plan: (input, host) => onFailure({ ...host, ...input }, planFix),
  run: (input, host) => onFailure({ ...host, ...input }, findFix),
  text: (report: FixReport, { advice }) => fixText(report, advice),
  markdown: fixMarkdown,
  verdict: ({ fixed }) => fixed,
  describe(event: FixEvent) {
    if (event.type === 'plan') return describePlan(event.plan);
    if (event.type === 'stage') return `${event.text}…${soFar(event)}`;
    if (event.type !== 'candidate' || event.candidate.status === 'promising') return undefined;
    const { id, title, status } = event.candidate;
    return status === 'trying'
      ? `${id}. ${title}`
      : `   ${attemptOutcome(event.candidate)}${soFar(event)}`;
  },
});

async function onFailure<Result>(
  given: FixOptions & { file: string },
  work: (opened: OpenedTrace, options: GroupOptions) => Promise<Result>,
): Promise<Result> {
  if (given.group === undefined) return work(await openInput(given, given), given);
  const { openGroup } = await import('./group');
  const { opened, options, close } = await openGroup(given.file, given.group, given);
  return work(opened, options).finally(close);
}

async function planFix(opened: OpenedTrace, options: FixOptions = {}): Promise<FixPlan> {
  return planOf(await setUpFix(opened, options));
}

/** Finds the smallest repair that cures the failure and breaks no good run. */
export async function findFix(opened: OpenedTrace, options: FixOptions = {}): Promise<FixReport> {
  const setup = await setUpFix(opened, options);
  await announce(await planOf(setup), options);
  const report = await runSearch(setup, options.onEvent);
  const edits = report.repairs[0]?.edits ?? [];
  const mayWrite = options.write && report.fixed && !options.signal?.aborted;
  if (!mayWrite || edits.length === 0) return report;
  return { ...report, written: writeEdits(edits, setup.failure.workspace, setup.textOf) };
}
