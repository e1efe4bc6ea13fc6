import { CulpritError } from '../../errors';
import type { LocalizeReport } from '../../reports/localize';
import { restorationTargets } from '../../localize/missing-context';
import { buildReport } from '../../localize/report';
import { type LocalizeEvent, localizeInput, type LocalizeOptions, type ProofPlan } from './options';
import { describeEvent } from './progress';
import * as v from 'valibot';
import { defineOperation } from '../operation';
import { localizeText, reportMarkdown } from '../markdown';
import { missingItems, setUp } from './setup';
import { type OpenedTrace, openInput } from '../open';
import { withTools } from '../tools';
import { suspectsOf } from './suspects';

export const operation = defineOperation({
  input: v.strictObject(localizeInput),
  plan: async (input, host) => planProof(await openInput(input, host), { ...host, ...input }),
  run: async (input, host) => localizeTrace(await openInput(input, host), { ...host, ...input }),
  text: (report: LocalizeReport, { advice }) => localizeText(report, advice),
  markdown: reportMarkdown,
  describe: (event: LocalizeEvent) => describeEvent(event),
});

/** Ranks the suspects, and with a rerunner proves one. Only a run with re-runs is saved. */
export async function localizeTrace(
  opened: OpenedTrace,
  options: LocalizeOptions = {},
): Promise<LocalizeReport> {
  const supplied = withTools(opened, options.tools);
  const report =
    options.rerunner || options.resume
      ? await (await import('./proof')).proveAndSave(opened, options)
      : await rankOnly(supplied, options);
  return { ...report, warnings: [...new Set([...report.warnings, ...supplied.warnings])] };
}

/** What a proof would use and cost. Nothing is run, and nothing is sent to the models. */
async function planProof(opened: OpenedTrace, options: LocalizeOptions): Promise<ProofPlan> {
  if (!options.rerunner)
    throw new CulpritError('usage', 'A proof needs a way to re-run.', {
      options: ['replay', 'agent', 'runner'],
    });
  const { planOf } = await import('./plan');
  const supplied = withTools(opened, options.tools);
  const plan = await planOf(await setUp(supplied, { ...options, embeddings: undefined }), options);
  const misfits = supplied.warnings.slice(opened.warnings.length);
  return { ...plan, approximations: [...plan.approximations, ...misfits] };
}

async function rankOnly(opened: OpenedTrace, options: LocalizeOptions): Promise<LocalizeReport> {
  const ranked = await suspectsOf(opened, options);
  const missing = missingItems(ranked, options);
  const restoration =
    missing && (await restorationTargets(missing, ranked.slice.trigger, ranked.similarity));
  const hasPicked = ['symptom', 'reported_action'].includes(ranked.trigger.report.source);
  const use = hasPicked ? 'only picked the step to start from' : 'was not used';
  const warnings = options.judge ? [`The judge ${use}, because no way to re-run was given.`] : [];
  return buildReport(ranked, { conclusion: 'ranked', suspects: restoration?.suspects, warnings });
}
