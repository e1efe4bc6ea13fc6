import type { LocalizeReport, NextStep, RerunRecord } from '../reports/localize';
import { quote, totalOf } from '../reports/wording';
import { groupBy } from '../trace/lookup';
import { excerpt, plural } from '../trace/words';
import { NOT_JUDGED } from '../experiment/experiment';

export { summarize } from '../reports/wording';

export type ReportDraft = Omit<LocalizeReport, 'summary' | 'next_steps'>;

export interface Circumstances {
  isRestoration: boolean;
  /** How many items the run had at hand but did not send. */
  unsent: number;
  /** Set when the search was cut short. */
  budgetThatWouldDecide?: number;
  /** The earlier call behind the most upstream cause, when it was not searched. */
  undecidedStep?: { id: string; name: string };
}

/** Removing a wrong fact leaves no right one, so only supplying that can show a fix. */
const mayBeStale = ({ source_of_claim, effect, pieces }: ReportDraft['root_causes'][number]) =>
  source_of_claim ||
  (effect === 'changes' &&
    pieces.some(({ kind }) => kind === 'document' || kind === 'tool_result'));

export function nextSteps(report: ReportDraft, circumstances: Circumstances): NextStep[] {
  const { conclusion, root_causes, suspects } = report;
  const { budgetThatWouldDecide: budget, undecidedStep, unsent, isRestoration } = circumstances;
  const steps: NextStep[] = [];
  const { source, step } = report.trigger;
  if (conclusion === 'ranked' && suspects.length > 0 && step?.kind !== 'failed_model_call') {
    const judged = (source === 'expected' && step?.kind !== 'failed_assertion') || undefined;
    steps.push({ action: 'prove', text: 'Prove it by re-running without the suspects.', judged });
  }
  const faults = (report.context_faults ?? []).filter(({ verdict, testable }) =>
    verdict === 'untested' ? !testable : verdict === 'confirmed',
  );
  for (const text of new Set(faults.map(({ remedy }) => remedy)))
    steps.push({ action: 'edit', text });
  if (budget !== undefined) {
    steps.push({
      action: 'resume',
      budget,
      text: `Go on from here, with a budget of ${budget} re-runs.`,
    });
  }
  const stale = root_causes.find(mayBeStale)?.pieces[0];
  if (stale) {
    steps.push({
      action: 'replace',
      piece_id: stale.id,
      text: 'Replace it with the right text, and re-run.',
    });
  }
  if (undecidedStep) {
    const text = `Why did ${undecidedStep.name} do this? Walk back to what made it.`;
    steps.push({ action: 'walk', span_id: undecidedStep.id, text });
  }
  const foundNothing = ['nothing_removable', 'undecided', 'unstable'].includes(conclusion);
  const restoredSeveral = unsent > 1 && faults.some(({ kind }) => kind === 'missing_context');
  if ((foundNothing || stale || restoredSeveral) && unsent > 0 && !isRestoration) {
    steps.push({
      action: 'restore',
      text: restoredSeveral
        ? `Find which of the ${unsent} unsent items it needs.`
        : `Try the ${plural(unsent, 'item')} that the run had but did not send.`,
    });
  }
  if (foundNothing && faults.length === 0)
    steps.push({
      action: 'insert',
      text: 'Write the instruction or fact that it lacks, and re-run.',
    });
  if (foundNothing || conclusion === 'not_provable' || conclusion === 'not_reproduced') {
    steps.push({
      action: 'diagnose',
      text: 'Diagnose the run, for an opinion on what went wrong.',
    });
  }
  return steps;
}

const unjudgedAdvice = (output: string) =>
  `One was ${quote(output, 100)}. If that is right, tell the judge so. ` +
  "To see where a tool call leads, re-run the agent's command.";

/** What the re-runs showed besides their verdicts. */
export function rerunWarnings(
  { baseline, conclusion }: ReportDraft,
  records: readonly RerunRecord[],
): string[] {
  const warnings: string[] = [];
  const unchanged = totalOf(baseline);
  if (baseline.same < unchanged && conclusion !== 'not_reproduced' && conclusion !== 'unstable') {
    const rate = Math.round((100 * baseline.same) / unchanged);
    warnings.push(
      `The failure recurred in ${baseline.same} of ${unchanged} unchanged re-runs (${rate}%).`,
    );
  }
  const lost = groupBy(
    records.filter(({ outcome }) => outcome === null),
    ({ problem }) => problem ?? '',
  );
  for (const [problem, runs] of [...lost].slice(0, 5)) {
    const advice = problem === NOT_JUDGED ? ` ${unjudgedAdvice(runs[0]?.output ?? '')}` : '';
    warnings.push(
      `${plural(runs.length, 're-run')} counted for nothing. ${excerpt(problem, 400)}${advice}`,
    );
  }
  const approximations = new Set(records.flatMap((record) => record.approximations ?? []));
  return [
    ...warnings,
    ...[...approximations].map((reason) => `The re-runs were an approximation. ${reason}`),
  ];
}
