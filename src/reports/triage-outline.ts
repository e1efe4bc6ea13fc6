import { groupBy } from '../trace/lookup';
import { asSentence, excerpt, plural } from '../trace/words';
import type { SourceLocation } from './finding';
import {
  type Advice,
  type Block,
  outlineMarkdown,
  type OutlineSection,
  outlineText,
} from './outline';
import { stepLines } from './step';
import type { Difference, TriageGroup, TriageReport } from './triage';
import { causesShare, GROUP_BASES, otherRuns, totalOf, untestedOn } from './verdicts';
import { evidenceLine, quote, spentLine } from './wording';

const GROUPS_IN_A_TERMINAL = 10;
const NAMES_LISTED = 4;

const placeOf = (at?: SourceLocation) => (at ? `, ${at.file}:${at.line}` : '');
const locationOf = ({ cause, regression, rule }: TriageGroup) =>
  (cause ?? regression ?? rule)?.location;

function listed(names: string[], most = NAMES_LISTED): string {
  const more = names.length > most ? `; and ${names.length - most} more` : '';
  return (
    names
      .slice(0, most)
      .map((name) => excerpt(name, 60))
      .join('; ') + more
  );
}

export function differenceLine({ in: where, before, after }: Omit<Difference, 'pairs'>): string {
  if (before === '') return `${where}: added ${quote(after, 160)}`;
  if (after === '') return `${where}: removed ${quote(before, 160)}`;
  return `${where}: ${quote(before, 120)} became ${quote(after, 120)}`;
}

const STOPS = {
  budget_spent: 'The budget ran out before every failure was tested.',
  cancelled: 'It was stopped before its end.',
  too_many_lost: 'Too many re-runs had no outcome, so the search stopped.',
  model_failed: 'A model stopped answering before the end.',
};

export function triageSummary(report: Omit<TriageReport, 'summary'>): string {
  const { runs, failed, unknown, groups, stopped } = report;
  if (unknown === runs && !stopped)
    return `Nothing shows how ${runs === 1 ? 'the run' : `any of the ${plural(runs, 'run')}`} ended.`;
  const lead = groups.find(({ basis }) => basis === 'proof');
  const [largest] = groups;
  return [
    `${failed} of ${plural(runs, 'run')} failed${unknown > 0 ? `, and ${unknown} ${unknown === 1 ? 'has' : 'have'} no known outcome` : ''}.`,
    lead &&
      `${lead.cause?.faults ? `${asSentence(lead.title)} That` : lead.title} ${causesShare(lead.runs.length, failed).toLowerCase()}${placeOf(locationOf(lead))}.`,
    lead?.untested && `It is untested on ${lead.untested} more.`,
    !lead &&
      largest &&
      failed > 1 &&
      `The largest group has ${largest.runs.length}: ${asSentence(largest.title)}`,
    stopped && STOPS[stopped],
  ]
    .filter(Boolean)
    .join(' ');
}

/** Runs of one name, such as many a trace.json, are told apart by their files. */
function namesOf(runs: TriageGroup['runs']): string[] {
  const byName = groupBy(runs, ({ name }) => name);
  return runs.map(({ name, file }) => {
    if (!byName.get(name)?.some((other) => other.file !== file)) return name;
    const tail = file.split('/').slice(-2).join('/');
    return tail.endsWith(name) ? tail : `${excerpt(name, 30)} in ${tail}`;
  });
}

function groupSection(group: TriageGroup, place: number, report: TriageReport): OutlineSection {
  const { failed, good } = report;
  const { id, title, basis, runs, cause, regression, rule, shared, example, searched } = group;
  const { changed, unchanged } = regression?.evidence ?? {};
  return {
    title: `${place + 1}. ${title}`,
    items: [
      `${runs.length} of ${plural(failed, 'failure')}${placeOf(locationOf(group))} · ${GROUP_BASES[basis]} · group ${id}`,
      cause && { text: `On the first run, ${evidenceLine(cause)}`, details: cause.approximations },
      changed &&
        unchanged &&
        `On the first run, undone: fixed ${changed.fixed} of ${totalOf(changed)} · as it is: wrong ${unchanged.same} of ${totalOf(unchanged)}`,
      !!group.untested && untestedOn(group.untested),
      rule && { text: 'The rule that it may have broken', quote: rule.text },
      searched,
      ...shared.map(
        ({ text, runs: count, others, of_others }) =>
          `${text} in ${count} of these, and in ${others} of ${of_others} ${otherRuns(good)}`,
      ),
      {
        text: `Runs: ${listed(namesOf(runs))}`,
        details: example && stepLines(example),
      },
    ],
  };
}

function baselineSections({ baseline, tasks: all }: TriageReport): Block[] {
  if (!baseline) return [];
  const { tasks, newly_failing: worse, newly_passing: better, differences, pairs } = baseline;
  const names = worse.map(({ task, failed, runs }) => `${task} (${failed} of ${runs})`);
  return [
    {
      title: `Against the baseline, on ${plural(tasks, 'task')} that both have`,
      items: [
        `Newly failing: ${worse.length}${worse.length > 0 ? `. ${listed(names, 8)}` : ''}`,
        `Newly passing: ${better.length}${better.length > 0 ? `. ${listed(better, 8)}` : ''}`,
        all > tasks && `Not compared, for want of an earlier outcome: ${all - tasks}`,
        pairs > 0 &&
          differences.length === 0 &&
          'Their prompts, tools, models and parameters are the same.',
        ...differences.map(
          (one) =>
            differenceLine(one) + (one.pairs < pairs ? ` (in ${one.pairs} of ${pairs})` : ''),
        ),
      ],
    },
  ];
}

function outlineOf(report: TriageReport, mostGroups: number, next?: string): Block[] {
  const { groups, flaky_tasks: flaky, tasks, unreadable, warnings } = report;
  const rest = groups.slice(mostGroups);
  const inRest = rest.reduce((sum, { runs }) => sum + runs.length, 0);
  const isPaid = report.reruns > 0 || report.tokens > 0;
  return [
    report.summary,
    ...baselineSections(report),
    ...groups.slice(0, mostGroups).map((group, place) => groupSection(group, place, report)),
    rest.length > 0 &&
      `${plural(rest.length, 'smaller group')} ${rest.length === 1 ? 'holds' : 'hold'} the other ${inRest}.`,
    flaky.length > 0 &&
      `${flaky.length} of ${plural(tasks, 'task')} ${flaky.length === 1 ? 'fails' : 'fail'} only sometimes: ${listed(flaky.map(({ task, failed: bad, runs }) => `${task} (${bad} of ${runs})`))}`,
    { title: 'Not read', items: unreadable.slice(0, 2 * mostGroups).map(({ problem }) => problem) },
    unreadable.length > 2 * mostGroups &&
      `${plural(unreadable.length, 'file')} in all could not be read.`,
    { title: 'Notes', items: warnings },
    isPaid && `${spentLine(report)}${report.run_id ? ` · run ${report.run_id}` : ''}`,
    next,
  ];
}

export const triageText = (report: TriageReport, advice?: Advice, paths: readonly string[] = []) =>
  outlineText(outlineOf(report, GROUPS_IN_A_TERMINAL, advice?.afterTriage?.(report, paths)));

export const triageMarkdown = (report: TriageReport) =>
  outlineMarkdown('Triage', outlineOf(report, Infinity));
