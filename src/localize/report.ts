import type { Reach } from '../reports/finding';
import type { Conclusion, FinderName, LocalizeReport, RerunRecord } from '../reports/localize';
import { totalOf } from '../reports/wording';
import { lookupIn } from '../trace/lookup';
import { leavesOf } from '../trace/piece';
import { plural } from '../trace/words';
import { type ReportDraft, nextSteps, rerunWarnings, summarize } from './conclusion';
import type { Cause } from './question';
import { unsentContext } from '../trace/unsent';
import { sum } from './proof/search-space';
import { type Ranked, shortlist } from './rank';
import type { RankedSuspects } from './suspects';
import { reportCauses, reportSuspects, tally } from './verdicts';
import { decisionBehind } from './walk';
import { reportRules } from '../reports/rules';
import { reportFaults, suspectedFaults } from './context-faults';

/** How the investigation went. A bare ranking gives only the conclusion. */
export interface SearchResult {
  conclusion: Conclusion;
  finder?: FinderName;
  reach?: Reach;
  suspects?: Ranked[];
  causes?: Cause[];
  records?: readonly RerunRecord[];
  warnings?: string[];
  isRestoration?: boolean;
  budgetThatWouldDecide?: number;
}

export function buildReport(ranked: RankedSuspects, result: SearchResult): LocalizeReport {
  const { trace, trigger, slice } = ranked;
  const { conclusion, finder, causes = [], records = [], isRestoration = false } = result;
  const suspects = result.suspects ?? ranked.ranking.suspects;
  const guilty = new Set(leavesOf(causes.flatMap(({ pieces }) => pieces)).map(({ id }) => id));
  const isGuilty = ({ piece }: Ranked) =>
    guilty.size > 0 && leavesOf([piece]).some(({ id }) => guilty.has(id));
  const listed = shortlist(suspects, isGuilty);
  const isControl = ({ removed, restored }: RerunRecord) => removed.length + restored.length === 0;
  const reported = reportSuspects(listed, slice, causes, records);
  const draft: ReportDraft = {
    mode: records.some((run) => run.outcome && !isControl(run)) ? 'causal' : 'correlational',
    trace_id: trace.id,
    trigger: trigger.report,
    finder,
    conclusion,
    reruns: totalOf(tally(records)),
    tokens: sum(records.map(({ tokens }) => tokens)),
    baseline: tally(records.filter((run) => run.at === trigger.span.id && isControl(run))),
    suspects: reported.sort(
      (a, b) => Number(b.verdict === 'confirmed') - Number(a.verdict === 'confirmed'),
    ),
    suspects_omitted: suspects.length - listed.length,
    root_causes: reportCauses(trace, causes, result.reach ?? 'call'),
    context_faults: reportFaults(suspectedFaults(trace, slice.trigger), causes, records),
    rules: reportRules(trace, slice.trigger),
    scores: recordedScores(ranked),
    warnings: [],
  };
  const circumstances = {
    isRestoration,
    unsent: records.length > 0 ? unsentContext(trace, slice.trigger).length : 0,
    budgetThatWouldDecide: result.budgetThatWouldDecide,
    undecidedStep: finder === 'walk' || isRestoration ? undefined : stepBehind(ranked, causes),
  };
  return {
    ...draft,
    summary: summarize(draft, circumstances),
    next_steps: nextSteps(draft, circumstances),
    warnings: [
      ...(result.warnings ?? []),
      ...rerunWarnings(draft, records),
      ...traceWarnings(ranked),
    ],
  };
}

function stepBehind({ trace }: RankedSuspects, causes: Cause[]) {
  if (causes[0]?.question.targets.intervention === 'cure') return undefined;
  const product = causes[0]?.pieces.find((piece) => decisionBehind(trace, piece));
  return product && lookupIn(trace).span(product.spanId);
}

function recordedScores({ trace, slice }: RankedSuspects): LocalizeReport['scores'] {
  const steps = new Set(slice.steps);
  return trace.spans
    .filter((span) => span.scores && steps.has(span))
    .flatMap(({ id, name: spanName, scores = [] }) =>
      scores.map(({ name, value }) => ({ span_id: id, span_name: spanName, name, value })),
    );
}

function traceWarnings({ slice, trigger }: RankedSuspects): string[] {
  const warnings = [...trigger.warnings];
  if (slice.stepsLeftOut > 0) {
    const steps = plural(slice.stepsLeftOut, 'step');
    warnings.push(
      `${steps} far upstream went unexamined. Start from an earlier span to reach them.`,
    );
  }
  if (slice.trigger.call?.replay.historyLost) {
    warnings.push(
      "Part of this call's history was lost at recording, so the cause may not be among the suspects.",
    );
  }
  return warnings;
}
