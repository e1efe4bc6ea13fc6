import * as v from 'valibot';
import { costSchema, locationSchema, modeSchema, tallySchema, texts, wholeNumber } from './finding';
import { localizeReportSchema } from './localize';
import { stepSchema } from './step';

const text = v.optional(v.string());

/** `span_id` is its wrong step, or else where it ended. */
const place = { file: v.string(), trace: v.string(), name: v.string(), span_id: v.string() };

/** How the requests of two evaluations differ. A side is empty where it lacks the thing. */
const difference = v.object({
  /** Such as "prompt", "tool book_seat" or "temperature". */
  in: v.string(),
  before: v.string(),
  after: v.string(),
  /** How many of the compared pairs of runs have it. */
  pairs: wholeNumber,
});
export type Difference = v.InferOutput<typeof difference>;

const group = v.object({
  /** What `fix` takes as its group. */
  id: v.string(),
  title: v.string(),
  /** By the kind of wrong step, by a model's guess, or by re-running each of its runs. */
  basis: v.picklist(['step', 'model', 'proof']),
  /** Set only when proven. */
  cause: v.optional(localizeReportSchema.entries.root_causes.item),
  /** Set only when undoing these differences from the baseline is proven to cure. */
  regression: v.optional(
    v.object({
      differences: v.array(difference),
      evidence: v.object({ changed: tallySchema, unchanged: tallySchema }),
      location: v.optional(locationSchema),
    }),
  ),
  /** When proven: the other failures that it may also cause, since no test has ruled that out. */
  untested: v.optional(wholeNumber),
  /** The rule that a model thinks was broken. */
  rule: v.optional(v.object({ text: v.string(), location: v.optional(locationSchema) })),
  /** What the searches for a cause found here, where they found none. */
  searched: text,
  /** What its runs have in common that the others mostly lack. A correlation. */
  shared: v.array(
    v.object({ text: v.string(), runs: wholeNumber, others: wholeNumber, of_others: wholeNumber }),
  ),
  /** The wrong step of its first run. */
  example: v.optional(stepSchema),
  runs: v.array(v.object(place)),
});
export type TriageGroup = v.InferOutput<typeof group>;

const row = v.object({
  ...place,
  outcome: v.picklist(['failed', 'good', 'unknown']),
  /** What went wrong, or else what shows its outcome. */
  reason: v.string(),
  group: text,
  task: text,
  steps: wholeNumber,
  tokens: v.number(),
});
export type TriageRow = v.InferOutput<typeof row>;

const task = v.object({ task: v.string(), failed: wholeNumber, runs: wholeNumber });
export type TaskTally = v.InferOutput<typeof task>;

export const triageReportSchema = v.object({
  summary: v.string(),
  runs: wholeNumber,
  failed: wholeNumber,
  good: wholeNumber,
  unknown: wholeNumber,
  /** Causal only when a group is proven. */
  mode: modeSchema,
  /** Set when paid work ended before its end. */
  stopped: v.optional(v.picklist(['budget_spent', 'cancelled', 'too_many_lost', 'model_failed'])),
  /** Largest first. Each failed run is in exactly one. */
  groups: v.array(group),
  baseline: v.optional(
    v.object({
      /** How many tasks both evaluations have an outcome for. */
      tasks: wholeNumber,
      /** Never failed before, and fail now. */
      newly_failing: v.array(task),
      newly_passing: texts,
      /** How many pairs of runs were compared, and the commonest differences. */
      pairs: wholeNumber,
      differences: v.array(difference),
    }),
  ),
  /** Those with both good and failed runs. */
  flaky_tasks: v.array(task),
  tasks: wholeNumber,
  unreadable: v.array(v.object({ file: v.string(), problem: v.string() })),
  warnings: texts,
  reruns: wholeNumber,
  tokens: v.number(),
  cost: costSchema,
  run_id: text,
  /** Every run, in the order of the files. */
  rows: v.array(row),
});
export type TriageReport = v.InferOutput<typeof triageReportSchema>;
