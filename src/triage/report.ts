import type { TriageGroup, TriageReport } from '../reports/triage';
import { triageSummary } from '../reports/triage-outline';
import type { Digest } from './digest';
import { contrastWith } from './features';
import { type Groups, idOf } from './groups';
import { flakiness } from './tasks';

type Known = Pick<TriageReport, 'unreadable' | 'warnings' | 'baseline' | 'stopped'> &
  Partial<Pick<TriageReport, 'reruns' | 'tokens' | 'cost'>>;

export function reportOf(runs: Digest[], groups: Groups, known: Known): TriageReport {
  const withOutcome = (wanted: Digest['outcome']) =>
    runs.filter(({ outcome }) => outcome === wanted);
  const [good, unknown] = [withOutcome('good'), withOutcome('unknown')];
  const contrast = contrastWith(good.length > 0 ? good : unknown);
  const unproven = withOutcome('failed').filter((run) => !groups.isProven(run));
  const groupOf = new Map<Digest, string>();
  const reported = groups.list().map(({ heading, title, members }): TriageGroup => {
    const { basis, cause, regression, rule } = heading;
    const id = idOf(heading);
    for (const run of members) groupOf.set(run, id);
    const misses = basis === 'proof' ? [] : members.flatMap((run) => groups.misses.get(run) ?? []);
    return {
      ...{ id, title, basis, cause, regression, rule, searched: misses.at(-1) },
      untested:
        basis === 'proof'
          ? unproven.filter((run) => !groups.ruledOut(heading).has(run)).length
          : undefined,
      shared: contrast(members, members[0]?.symptom?.tool),
      example: members[0]?.step,
      runs: members.map(({ file, trace, name, span_id }) => ({ file, trace, name, span_id })),
    };
  });
  const { unreadable, warnings, baseline, stopped, reruns = 0, tokens = 0, cost } = known;
  const report: Omit<TriageReport, 'summary'> = {
    ...{ runs: runs.length, failed: groupOf.size, good: good.length, unknown: unknown.length },
    mode: reported.some(({ basis }) => basis === 'proof') ? 'causal' : 'correlational',
    ...{ stopped, groups: reported, baseline, ...flakiness(runs), unreadable, warnings },
    ...{ reruns, tokens, cost },
    rows: runs.map((run) => {
      const { file, trace, name, span_id, outcome, reason, task, steps, tokens: used } = run;
      return {
        file,
        trace,
        name,
        span_id,
        outcome,
        reason,
        group: groupOf.get(run),
        task,
        steps,
        tokens: used,
      };
    }),
  };
  return { summary: triageSummary(report), ...report };
}
