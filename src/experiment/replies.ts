// A reply is journalled before it is judged, so that a judge's failure does not cost it again.
import * as v from 'valibot';
import type { RerunRecord } from '../reports/localize';
import { groupBy } from '../trace/lookup';
import { isSettled } from './experiment';
import type { JournalStep, Rerun } from './ports';

const flag = v.optional(v.boolean());

const replySchema = v.object({
  /** The key of its experiment. */
  of: v.string(),
  rerun: v.object({
    output: v.string(),
    applied: v.boolean(),
    toolCalls: v.optional(
      v.array(v.object({ id: v.string(), name: v.string(), arguments: v.string() })),
    ),
    gist: v.optional(v.array(v.string())),
    isUnfinished: flag,
    isCutOff: flag,
    score: v.optional(v.number()),
    approximations: v.optional(v.array(v.string())),
  }),
});

/** `id` is its key in the journal, which the record of its judgement names. */
export interface Reply {
  id: string;
  rerun: Rerun;
}

export function replyStep(key: string, { id, rerun }: Reply): JournalStep {
  return { key: id, value: v.parse(replySchema, { of: key, rerun }), tokens: 0 };
}

/** The replies that still wait for a judgement, by the key of their experiment. */
export function unjudgedReplies(steps: Map<string, unknown>, records: RerunRecord[]) {
  const judged = new Set(records.filter(isSettled).map(({ reply }) => reply));
  const replies = [...steps].flatMap(([id, value]) => {
    const saved = v.safeParse(replySchema, value);
    return saved.success && !judged.has(id) ? [{ id, ...saved.output }] : [];
  });
  return groupBy(replies, ({ of }) => of) as Map<string, Reply[]>;
}
