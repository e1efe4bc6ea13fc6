import { createHash, randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import * as v from 'valibot';
import { type Meter, metered } from '../apis/prices';
import { CulpritError } from '../errors';
import type { Spent } from '../reports/finding';
import type { RerunRecord } from '../reports/localize';
import { isUnchanged } from '../trace/change';
import { groupBy } from '../trace/lookup';
import { assess, type Experiment, isSettled, problemOf, type Subject } from './experiment';
import type { Journal, JournalStep, Once } from './ports';
import { type Reply, replyStep, unjudgedReplies } from './replies';

export interface InvestigationOptions extends Subject {
  /** The most re-runs with an outcome. */
  budget: number;
  allowance?: Allowance;
  journal?: Journal<RerunRecord | JournalStep>;
  signal?: AbortSignal;
  /** Told of each thing that was paid for, as it ends. `record` is set for a re-run. */
  onSpent?: (spent: Spent, record?: RerunRecord) => void;
}

/** Unwinds an engine when no further re-run may be made. */
export class Stopped extends Error {
  constructor(readonly reason: 'budget_spent' | 'too_many_lost') {
    super(reason);
  }
}

/** Shared by investigations. Each re-run takes one, and so does each request to an analysis model. */
export interface Allowance {
  left: number;
}

export function takeFrom(allowance: Allowance | undefined): void {
  if (allowance && allowance.left-- <= 0) throw new Stopped('budget_spent');
}

/** A change can itself make a request invalid, so failed experiments say less about the endpoint. */
const MOST_FAILURES_IN_A_ROW = { unchanged: 5, changed: 12 };

/** Re-runs with no outcome are outside the budget, but they cost too, so they have their own cap. */
export const mostLostRuns = (budget: number) => Math.max(6, Math.ceil(budget / 4));

export const hashOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);

const describedKey = ({ at, purpose, removed, restored, variation }: Experiment['description']) =>
  JSON.stringify([at, purpose, removed, restored, variation]);

export function keyOf({ key, description, change }: Experiment): string {
  const removed = change.remove?.map(({ text }) => text);
  return key ?? hashOf([describedKey(description), { ...change, remove: removed }]);
}

export type Investigation = ReturnType<typeof createInvestigation>;

/**
 * Owns the budget, journal, judge and concurrency of one engine's work. An engine is a pure
 * function of what this returns, so resuming is running it again over the same journal.
 */
export function createInvestigation(options: InvestigationOptions) {
  const { rerunner, budget, journal, signal } = options;
  const past = journal?.past ?? [];
  const records = past.filter((entry) => 'purpose' in entry);
  const steps = new Map(past.flatMap((one) => ('purpose' in one ? [] : [[one.key, one.value]])));
  // Format version 1 names pieces only by their ids, so its re-runs may steer but never confirm.
  const maySteer = ({ purpose }: RerunRecord) => purpose === 'baseline' || purpose === 'search';
  const unused = groupBy(
    records.filter(isSettled),
    (one) => one.key ?? (maySteer(one) && describedKey(one)),
  );
  const unjudged = unjudgedReplies(steps, records);
  const limit = pLimit(rerunner?.concurrency ?? 1);
  const underWay = new Set<Promise<unknown>>();
  const count = { started: 0, lost: 0, failuresInARow: 0, seed: past.length };
  const spent: Spent = { reruns: 0, tokens: 0 };
  let isPriced = true;

  function account(entry: RerunRecord | JournalStep): void {
    spent.tokens += entry.tokens;
    if ('outcome' in entry && entry.outcome !== null) spent.reruns += 1;
    isPriced &&= entry.cost !== undefined || entry.tokens === 0;
    const usd = (spent.cost?.usd ?? 0) + (entry.cost ?? 0);
    if (usd > 0) spent.cost = { usd, is_partial: !isPriced };
  }
  past.forEach(account);

  function save(entry: RerunRecord | JournalStep): void {
    journal?.append(entry);
    account(entry);
    options.onSpent?.({ ...spent }, 'purpose' in entry ? entry : undefined);
  }

  /** Work that fails has no result to carry what it used, so that is journalled by itself. */
  async function paid<Result>(work: () => Promise<Result>) {
    const meter: Meter = { tokens: 0 };
    try {
      return { result: await metered(meter, work), cost: meter.cost };
    } catch (error) {
      if (meter.tokens > 0) save({ key: `lost ${randomUUID()}`, value: null, ...meter });
      throw error;
    }
  }

  /** Re-runs and judges, unless a reply of this experiment still waits for its judgement. */
  async function perform(experiment: Experiment, key: string): Promise<RerunRecord> {
    const { description, change, liveFrom, variation, firstReplyOnly } = experiment;
    const { rerunner, judge } = experiment.subject ?? options;
    if (!rerunner) throw new CulpritError('usage', 'There is no way to re-run.');
    judge?.keepIn?.(once);
    const record: RerunRecord = { ...description, key, outcome: null, output: '', tokens: 0 };
    let reply: Reply | undefined = unjudged.get(key)?.shift();
    try {
      const seed = count.seed++;
      const how = { at: description.at, liveFrom, variation, firstReplyOnly, seed, signal };
      const { result: rerun, cost } = await paid(async () => {
        if (reply) return reply.rerun;
        takeFrom(options.allowance);
        const made = await rerunner.rerun(change, how);
        return { ...made, gist: made.trace && (await experiment.gistOf?.(made.trace)) };
      });
      const { output, approximations, tokens = 0 } = rerun;
      Object.assign(record, { output, approximations });
      if (reply || judge?.isFree) Object.assign(record, { tokens, cost });
      else {
        reply = { id: `reply ${randomUUID()}`, rerun: { ...rerun, tokens: 0 } };
        save({ ...replyStep(key, reply), tokens, cost });
      }
      const found = await assess(experiment, rerun, judge, signal);
      return { ...record, ...found, reply: reply?.id };
    } catch (error) {
      if (reply) unjudged.set(key, [reply, ...(unjudged.get(key) ?? [])]);
      return { ...record, problem: problemOf(error, signal) };
    }
  }

  async function attempt(experiment: Experiment, key: string): Promise<RerunRecord> {
    signal?.throwIfAborted();
    if (spent.reruns + count.started >= budget) throw new Stopped('budget_spent');
    if (count.lost >= mostLostRuns(budget)) throw new Stopped('too_many_lost');
    count.started += 1;
    let record: RerunRecord;
    try {
      record = await perform(experiment, key);
    } finally {
      // In one step with `save`, or another lane could take this re-run's place in the budget.
      count.started -= 1;
    }
    records.push(record);
    save(record);
    if (record.outcome === null) count.lost += 1;
    count.failuresInARow = isSettled(record) || experiment.mayFail ? 0 : count.failuresInARow + 1;
    const most = MOST_FAILURES_IN_A_ROW[isUnchanged(experiment.change) ? 'unchanged' : 'changed'];
    if (count.failuresInARow < most) return record;
    const problem = `${count.failuresInARow} re-runs in a row failed. The last: ${record.problem}`;
    throw new CulpritError(rerunner?.reach === 'call' ? 'model' : 'runner', problem);
  }

  function tracked<Result>(work: Promise<Result>): Promise<Result> {
    underWay.add(work);
    return work.finally(() => underWay.delete(work));
  }

  const once: Once = async (key, schema, work) => {
    const saved = steps.has(key) && v.safeParse(schema, steps.get(key));
    if (saved && saved.success) return saved.output;
    signal?.throwIfAborted();
    const { result, cost } = await tracked(paid(work));
    const { value, tokens } = result;
    steps.set(key, value);
    save({ key, value, tokens, cost });
    return value;
  };
  options.judge?.keepIn?.(once);

  return {
    budget,
    signal,
    reach: rerunner?.reach ?? 'call',
    concurrency: limit.concurrency,
    records: records as readonly RerunRecord[],
    /** Earlier attempts at this investigation included. */
    spent: spent as Readonly<Spent>,
    warnings: new Set<string>(),

    /** Resolves once nothing is under way, so that nothing paid for is missing from the report. */
    async idle(): Promise<void> {
      while (underWay.size > 0) await Promise.allSettled(underWay);
    },

    async run(experiment: Experiment): Promise<RerunRecord> {
      const key = keyOf(experiment);
      const earlier =
        unused.get(key)?.shift() ?? unused.get(describedKey(experiment.description))?.shift();
      if (earlier) return earlier;
      for (let attempts = 1; ; attempts += 1) {
        const record = await tracked(limit(() => attempt(experiment, key)));
        // Unchanged runs are how the failure is shown, so one that fails is never given up on.
        const isGivenUp = experiment.mayFail || (attempts >= 2 && !isUnchanged(experiment.change));
        if (isSettled(record) || isGivenUp) return record;
      }
    },

    once,
  };
}
