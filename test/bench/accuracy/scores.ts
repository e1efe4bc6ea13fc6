import path from 'node:path';
import { groupBy } from '../../../src/trace/lookup';
import type { LabelledRun } from './labelled-runs';

type Labels = Pick<LabelledRun, 'file' | 'agents' | 'step' | 'agent'>;

/** Counts of runs. For a random guess they are expected values. */
interface Hits {
  first: number;
  firstThree: number;
  agent: number;
}

const total = (values: (number | boolean)[]) =>
  values.reduce<number>((sum, value) => sum + Number(value), 0);

/** `rankings` holds, for each run, step numbers with the best first. */
function hitsOf(runs: Labels[], rankings: number[][]): Hits {
  const guesses = runs.map((run, index) => ({ ...run, ranking: rankings[index] ?? [] }));
  return {
    first: total(guesses.map(({ step, ranking }) => ranking[0] === step)),
    firstThree: total(guesses.map(({ step, ranking }) => ranking.slice(0, 3).includes(step))),
    agent: total(guesses.map(({ agent, agents, ranking }) => agents[ranking[0] ?? -1] === agent)),
  };
}

function randomHits(runs: Labels[]): Hits {
  const ownShare = ({ agent, agents }: Labels) =>
    total(agents.map((speaker) => speaker === agent)) / agents.length;
  return {
    first: total(runs.map(({ agents }) => 1 / agents.length)),
    firstThree: total(runs.map(({ agents }) => Math.min(1, 3 / agents.length))),
    agent: total(runs.map(ownShare)),
  };
}

/** The three steps that are labelled most often: the best constant guess, with hindsight. */
function commonestSteps(runs: Labels[]): number[] {
  const counts = new Map<number, number>();
  for (const { step } of runs) counts.set(step, (counts.get(step) ?? 0) + 1);
  const commonest = [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || a - b);
  return commonest.slice(0, 3).map(([step]) => step);
}

/** The data set's folders come from different systems, each with a rhythm of its own. */
function commonestInFolder(runs: Labels[]): number[][] {
  const folders = groupBy(runs, ({ file }) => path.dirname(file));
  return runs.map(({ file }) => commonestSteps(folders.get(path.dirname(file)) ?? []));
}

/** Wilson's 95% interval for a share. */
function intervalOf(hits: number, runs: number): [number, number] {
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const spread = z * Math.sqrt((hits * (runs - hits)) / runs + z ** 2 / 4);
  return [Math.max(0, centre - spread) / (runs + z ** 2), (centre + spread) / (runs + z ** 2)];
}

/** A method's scores beside those of guesses that read nothing, as Markdown. */
export function scoreTable(runs: Labels[], method: string, rankings: number[][]): string {
  const percent = (share: number) => (100 * share).toFixed(1);
  const plain = (hits: number) => `${percent(hits / runs.length)}%`;
  const withInterval = (hits: number) =>
    `${plain(hits)} (${intervalOf(hits, runs.length).map(percent).join(' to ')})`;
  const row = (name: string, { first, firstThree, agent }: Hits, cell: typeof plain) =>
    `| ${[name, ...[first, firstThree, agent].map(cell)].join(' | ')} |`;

  const constant = commonestSteps(runs);
  const lastSteps = runs.map(({ agents }) => [...agents.keys()].reverse());
  return [
    '| Method | Step is first | Step is in the first three | Agent is right |',
    '|---|--:|--:|--:|',
    row(`${method} (95% interval)`, hitsOf(runs, rankings), withInterval),
    row(
      `best constant: steps ${constant.join(', ')}`,
      hitsOf(
        runs,
        runs.map(() => constant),
      ),
      plain,
    ),
    row('best constant for each folder', hitsOf(runs, commonestInFolder(runs)), plain),
    row('last steps', hitsOf(runs, lastSteps), plain),
    row('random', randomHits(runs), plain),
  ].join('\n');
}
