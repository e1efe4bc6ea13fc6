import * as v from 'valibot';
import { costSchema, reachSchema, tallySchema, texts, wholeNumber } from './finding';
import { localizeReportSchema } from './localize';
import { flippedRunSchema, runCountsSchema } from './other-runs';

export const REPAIR_KINDS = [
  'remove',
  'replace',
  'add',
  'repeat',
  'move',
  'parameter',
  'model',
] as const;

/** Lines and columns count from 1, columns in UTF-16 units. `end_column` is past the text. */
const place = v.object({
  file: v.string(),
  line: wholeNumber,
  column: wholeNumber,
  end_line: wholeNumber,
  end_column: wholeNumber,
});

/** A candidate, and how far it has got. */
const attempt = v.object({
  /** Counts from 1, in the order tried. */
  id: wholeNumber,
  kind: v.picklist(REPAIR_KINDS),
  /** The sentence concerned, or the new one. */
  text: v.string(),
  /** What to change, in words. */
  title: v.string(),
  by: v.picklist(['user', 'search', 'model']),
  /** Why it was tried. A guess, and for `by: 'model'` the model's own words. */
  reason: v.optional(v.string()),
  /** `promising` passed the screening and was not confirmed. Only the last two are proven. */
  status: v.picklist(['trying', 'no_cure', 'promising', 'breaks', 'cures']),
  /** The re-runs that screened it. They never count as evidence. */
  screened: tallySchema,
  /** The fresh runs of its confirmation. */
  evidence: v.object({ changed: tallySchema, unchanged: tallySchema }),
  /** One of the outputs with it. */
  output: v.optional(v.string()),
  /** Why no re-run with it had an outcome. */
  problem: v.optional(v.string()),
  broken: v.array(flippedRunSchema),
  good_runs: v.optional(runCountsSchema),
  /** Where other failed runs were given: those that it cures too. */
  cured: v.optional(v.array(flippedRunSchema)),
  failed_runs: v.optional(runCountsSchema),
});
export type Attempt = v.InferOutput<typeof attempt>;

const repair = v.object({
  ...attempt.entries,
  /** Absent, and the next three empty, where it has no place in the source. */
  location: v.optional(place),
  /** To make together. `old_text` fills the range, and both texts are source as written. */
  edits: v.array(v.object({ ...place.entries, old_text: v.string(), new_text: v.string() })),
  /** The edits as a unified diff. */
  diff: v.string(),
  /** The edited sentences as the model is sent them. */
  wording: v.array(v.object({ ...place.entries, before: v.string(), after: v.string() })),
});
export type Repair = v.InferOutput<typeof repair>;

/** Only the first three are answers. */
export const FIX_CONCLUSIONS = [
  'fixed',
  'breaks_good_runs',
  'no_cure',
  'not_reproduced',
  'undecided',
  'cancelled',
] as const;
export type FixConclusion = (typeof FIX_CONCLUSIONS)[number];

export const fixReportSchema = v.object({
  /** True when the first repair cured fresh re-runs and broke no good run. */
  fixed: v.nullable(v.boolean()),
  conclusion: v.picklist(FIX_CONCLUSIONS),
  summary: v.string(),
  /** The run that was repaired. For a group, its first. */
  run: v.optional(v.object({ file: v.string(), trace: v.string() })),
  span_id: v.string(),
  reach: reachSchema,
  reruns: wholeNumber,
  tokens: v.number(),
  cost: costSchema,
  /** How the unchanged re-runs came out. */
  baseline: tallySchema,
  root_causes: localizeReportSchema.entries.root_causes,
  /** Those that are proven to cure, best first. */
  repairs: v.array(repair),
  /** Every candidate, in the order tried. Rules that were ruled out in a batch are not listed. */
  tried: v.array(attempt),
  old_output: v.string(),
  /** The files that were changed, where that was asked for. */
  written: v.optional(texts),
  approximations: texts,
  warnings: texts,
  run_id: v.optional(v.string()),
});
export type FixReport = v.InferOutput<typeof fixReportSchema>;
