import { diagnose } from '../../diagnose';
import { type DiagnosisSession, sessionOf } from '../../diagnose/session';
import { CulpritError } from '../../errors';
import type { Diagnosis, DiagnosisEvent } from '../../reports/diagnosis';
import { diagnoseInput, type DiagnoseOptions } from './options';
import { planDiagnosis, planOf } from './plan';
import { savedRunFor } from './run';
import { type Scoring, scoringOf, subjectOf } from './scoring';
import { setUp, type DiagnosisSetup } from './setup';
import { type OpenedTrace, openInput } from '../open';
import * as v from 'valibot';
import { createInvestigation, Stopped } from '../../experiment/investigation';
import { diagnosisMarkdown, diagnosisText, planText } from '../../reports/diagnosis-outline';
import { investigate } from '../investigate';
import { defineOperation } from '../operation';
import { withTools } from '../tools';
import { locateRules } from './locate';
import type { Spent } from '../../reports/finding';
import { soFar } from '../../reports/wording';

export { diagnosisMarkdown, diagnosisText, planText } from '../../reports/diagnosis-outline';
export { latestDiagnosis } from './latest';
export { standardFor, type DiagnoseOptions } from './options';
export { planDiagnosis } from './plan';

export const operation = defineOperation({
  input: v.strictObject(diagnoseInput),
  plan: async (input, host) => planDiagnosis(await openInput(input, host), { ...host, ...input }),
  run: async (input, host) => diagnoseTrace(await openInput(input, host), { ...host, ...input }),
  text: (report: Diagnosis, { advice }) => diagnosisText(report, advice),
  markdown: diagnosisMarkdown,
  describe(event: DiagnosisEvent) {
    if (event.type === 'plan') return [planText(event.plan), ...event.plan.left_out].join('\n');
    if (event.type === 'spent') return soFar(event) || undefined;
    if (event.type === 'rerun')
      return `  ${event.node_id === null ? 'unchanged' : `${event.node_id} replaced`}: ${event.score ?? 'no result'}`;
    const hasEnded =
      event.type === 'method' && event.status !== 'started' && event.method !== 'signals';
    return hasEnded ? `${event.method}: ${event.status}` : undefined;
  },
});

/**
 * Finds the spans at fault, and saves the run. On Cancel it resolves with what it has so far, and
 * `resume` goes on from there.
 */
export async function diagnoseTrace(
  recorded: OpenedTrace,
  options: DiagnoseOptions = {},
): Promise<Diagnosis> {
  const opened = withTools(recorded, options.tools);
  const { onEvent } = options;
  const setup = await setUp(opened.trace, options);
  onEvent?.({ type: 'plan', plan: await planOf(setup, options) });
  const subject = await subjectOf(setup, options);
  const brief = { ...savedRunFor(opened, setup, options), ...subject, opened, budget: Infinity };
  const onSpent = (spent: Spent) => onEvent?.({ type: 'spent', ...spent });
  return investigate({ ...brief, command: 'diagnose', onSpent }, options, async (investigation) => {
    const session = sessionOf(investigation, onEvent);
    for (const warning of [...opened.warnings, ...setup.warnings]) session.warnings.add(warning);
    const scoring = scoringOf(setup, subject, options, session);
    const ablation = setup.ablation && { ...setup.ablation, ...scoring };
    const report = await diagnose(
      await scored(setup, scoring, session),
      { ...setup, ablation },
      session,
    );
    return locateRules(report, opened, options);
  });
}

/** The offline signals alone. They cost nothing to read again, so nothing is saved. */
export async function readSignals({ trace }: OpenedTrace): Promise<Diagnosis> {
  const { diagnosed, methods } = await setUp(trace, { method: 'signals' });
  return diagnose(diagnosed, { methods }, sessionOf(createInvestigation({ budget: 0 })));
}

/** With the judge's score, where it has none. The critic and decomposition can do without one. */
async function scored(
  { diagnosed, scorer }: DiagnosisSetup,
  scoring: Scoring,
  session: DiagnosisSession,
) {
  if (diagnosed.score !== undefined || !scorer) return diagnosed;
  try {
    return { ...diagnosed, score: await scoring.scoreRecorded(), scoreSource: 'judge' as const };
  } catch (error) {
    if (session.signal?.aborted || error instanceof Stopped) return diagnosed;
    if (!(error instanceof CulpritError) || ['model', 'usage'].includes(error.kind)) throw error;
    session.warnings.add(`The run could not be scored. ${error.message}`);
    return diagnosed;
  }
}
