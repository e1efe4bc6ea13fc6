// What a group's runs share and the runs that did not fail lack.
import { hashOf } from '../experiment/investigation';
import type { TriageGroup } from '../reports/triage';
import { asText } from '../trace/json';
import { memoized } from '../trace/collections';
import { groupBy } from '../trace/lookup';
import type { Trace } from '../trace/model';
import { actionsOf } from '../trace/steps/actions';
import { excerpt, wordsOf } from '../trace/words';

const CALLS = 'It calls ';
const SAYS = 'The user says ';
const OPENING_TURNS = 2;
const AGENT_WORDS = 5;
const MOST_WORDS = 40;
const FEWEST_TASKS = 3;
const MOST_SHOWN = 3;
/** A feature is shown when this share of the group has it, and at most half that share of the rest. */
const USUAL = 0.6;
const FALSE_LEADS = 0.05;

/** Each is a clause, as it is shown. */
export function featuresOf(trace: Trace): string[] {
  const features = new Set<string>();
  for (const { name, failure } of actionsOf(trace)) {
    features.add(CALLS + name);
    if (failure) features.add(`${name} fails`);
  }
  const { request, finishReason } = trace.spans.findLast(({ call }) => call)?.call ?? {};
  if (finishReason === 'length') features.add('The reply is cut off at the token limit');
  if (request?.model) features.add(`The model is ${excerpt(request.model)}`);
  for (const [name, value] of Object.entries(request?.parameters ?? {}))
    if (typeof value !== 'object') features.add(`${name} is ${excerpt(asText(value), 40)}`);
  const asked = request?.messages.filter(({ role }) => role === 'user').slice(0, OPENING_TURNS);
  const opening = asked?.map(({ text }) => text.slice(0, 400)).join(' ') ?? '';
  const words = new Set(opening.toLowerCase().match(/(?<![\p{L}\d_])\p{L}{4,20}(?![\p{L}\d_])/gu));
  for (const word of [...words].slice(0, MOST_WORDS)) features.add(`${SAYS}"${word}"`);
  return [...features];
}

/** A prompt's first words tell agents apart, and outlast most edits of it. */
export function agentOf({ spans }: Trace): string {
  const messages = spans.find(({ call }) => call)?.call?.request.messages;
  const opening = messages?.find(({ role }) => role === 'system')?.text.slice(0, 200);
  return hashOf(opening?.match(/\p{L}+/gu)?.slice(0, AGENT_WORDS) ?? null);
}

type Featured = { features: string[]; taskKey: string; agent: string };

function countsIn(runs: Featured[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { features } of runs)
    for (const one of features) counts.set(one, (counts.get(one) ?? 0) + 1);
  return counts;
}

/** The most typical first. What the `odd` ones have counts for nothing. */
export function byTypicality<Run extends Featured>(runs: Run[], odd: Run[] = []): Run[] {
  const counts = countsIn(runs);
  for (const one of odd.flatMap(({ features }) => features)) counts.delete(one);
  const typicality = memoized(({ features, taskKey }: Run) =>
    odd.some((run) => run.taskKey === taskKey)
      ? 0
      : features.reduce((sum, one) => sum + (counts.get(one) ?? 0), 1) / (features.length + 1),
  );
  return runs.toSorted((a, b) => typicality(b) - typicality(a));
}

/** Another agent has other tools and other users, which say nothing of why this one fails. */
export function contrastWith(others: Featured[]) {
  const byAgent = groupBy(others, ({ agent }) => agent);
  const contrastOf = memoized((agent: string | undefined) =>
    contrastAmong(agent === undefined ? others : (byAgent.get(agent) ?? [])),
  );
  return (runs: Featured[], tool?: string) => {
    const agents = [...groupBy(runs, ({ agent }) => agent)];
    return contrastOf(agents.find(([, own]) => own.length > runs.length / 2)?.[0])(runs, tool);
  };
}

/** `tool` is left out, since the group's title already says that it is called. */
function contrastAmong(others: Featured[]) {
  const usual = countsIn(others);
  return (runs: Featured[], tool?: string): TriageGroup['shared'] => {
    const counts = countsIn(runs);
    counts.delete(CALLS + tool);
    const candidates = [
      ...[...counts].map(([text, count]) => ({ text, runs: count, others: usual.get(text) ?? 0 })),
      ...[...usual].flatMap(([text, count]) =>
        text.startsWith(CALLS) && text !== CALLS + tool
          ? {
              text: text.replace(CALLS, 'It never calls '),
              runs: runs.length - (counts.get(text) ?? 0),
              others: others.length - count,
            }
          : [],
      ),
    ];
    // Trials of one task share its words whatever went wrong, so they count once.
    const tasks = new Set(runs.map(({ taskKey }) => taskKey)).size;
    if (tasks < FEWEST_TASKS || others.length === 0) return [];
    const scored = candidates.flatMap((one) => {
      const [here, there] = [one.runs / runs.length, (one.others + 0.5) / (others.length + 1)];
      const isFiller =
        one.text.startsWith(SAYS) && wordsOf(one.text.slice(SAYS.length)).length === 0;
      if (here < USUAL || there > here / 2 || isFiller) return [];
      return { one, surprise: tasks * divergence(here, there) };
    });
    // By Chernoff's bound, chance gives a surprise this large with probability under e^-surprise.
    return scored
      .filter(({ surprise }) => surprise >= Math.log(candidates.length / FALSE_LEADS))
      .sort((a, b) => b.surprise - a.surprise)
      .slice(0, MOST_SHOWN)
      .map(({ one }) => ({ ...one, of_others: others.length }));
  };
}

const divergence = (p: number, q: number) =>
  p * Math.log(p / q) + (p < 1 ? (1 - p) * Math.log((1 - p) / (1 - q)) : 0);
