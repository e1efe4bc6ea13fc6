import * as v from 'valibot';
import {
  costSchema,
  type Estimate,
  type Spent,
  FIX_TYPES,
  locationSchema,
  modeSchema,
  texts,
} from './finding';
import { ruleSchema } from './localize';

export const METHODS = ['signals', 'critic', 'decomposition', 'ablation'] as const;
export type DiagnosisMethod = (typeof METHODS)[number];

/** `all` is the critic, decomposition and, when there is a way to re-run, ablation. */
export const METHOD_CHOICES = [...METHODS, 'all'] as const;

/** Highest first. */
export const SEVERITIES = ['primary', 'contributing', 'minor'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What went wrong, where `fix_type` says what has to change. */
export const FAULT_KINDS = [
  'rule_ignored',
  'rule_misapplied',
  'information_missing',
  'reasoning_slip',
  'invention',
  'tool_fault',
  'user_error',
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export const PLACEHOLDERS = ['null', 'ideal'] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

/** Replacing a `harmful` span's output raises the score. A `load_bearing` one's only lowers it. */
const DIRECTIONS = ['harmful', 'load_bearing'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** `unrepeated` is a change in one run that a budget kept from being checked, so it may be noise. */
const ABLATION_RESULTS = [
  ...DIRECTIONS,
  'unrepeated',
  'no_effect',
  'undecided',
  'not_applied',
  'failed',
] as const;
export type AblationResult = (typeof ABLATION_RESULTS)[number];

/** What re-runs showed of a culprit. Only `proven` may be called a fault. */
export const STANDINGS = [
  'proven',
  'unrepeated',
  'load_bearing',
  'not_confirmed',
  'untested',
] as const;
export type Standing = (typeof STANDINGS)[number];

export type ScoreRange = readonly [lowest: number, highest: number];

/** Words that stand in the trace exactly as given here, so a text search can highlight them. */
const quote = v.object({
  span_id: v.string(),
  part: v.picklist(['input', 'output', 'error']),
  text: v.string(),
});

/** A model says that it was broken. That the span was given these very words has been checked. */
const brokenRule = v.object({
  ...v.pick(ruleSchema, ['kind', 'span_id', 'text', 'source_id']).entries,
  location: v.optional(locationSchema),
});

const method = v.picklist(METHODS);
const verdict = v.picklist(STANDINGS);
const span = { node_id: v.string(), node_name: v.string() };
const weight = {
  severity: v.picklist(SEVERITIES),
  /** From 0 to 1. */
  confidence: v.number(),
};
const explanation = {
  fix_type: v.picklist(FIX_TYPES),
  /** With `user_error` the fault is in the user's turn that the span read, and not in the span. */
  fault_kind: v.optional(v.picklist(FAULT_KINDS)),
  broken_rule: v.optional(brokenRule),
  reasoning: v.string(),
  evidence: v.array(quote),
};

/** What one method says of one span. */
const opinion = v.object({ method, node_id: v.string(), ...weight, ...explanation });

const culprit = v.object({
  ...span,
  ...weight,
  ...explanation,
  prompt_id: v.nullable(v.string()),
  /** Causal when replacing its output changed the score, in `direction`. */
  mode: modeSchema,
  direction: v.optional(v.picklist(DIRECTIONS)),
  verdict,
  /** What the merged values were made from. */
  opinions: v.array(opinion),
});

const criterion = v.object({
  criterion: v.string(),
  passed: v.boolean(),
  /** Empty when it passed. The shares add up to 1. */
  blame: v.array(v.object({ ...span, share: v.number(), ...explanation })),
});

/** The culprits that share a prompt: mean confidence, highest severity and firmest verdict. */
const promptBlame = v.object({ prompt_id: v.string(), ...weight, node_ids: texts, verdict });

const ablationTest = v.object({
  ...span,
  result: v.picklist(ABLATION_RESULTS),
  /** The scores with its output replaced, and those that they were compared with. */
  ablated: v.array(v.number()),
  unchanged: v.array(v.number()),
  /** Why it failed or is undecided. */
  problem: v.optional(v.string()),
});

const ablation = v.object({
  placeholder: v.picklist(PLACEHOLDERS),
  /** Results rest on repeated runs and a significance test, because runs may vary. */
  repeated: v.boolean(),
  /** In the order tried, which is likeliest first. */
  tests: v.array(ablationTest),
  /** The ids of the candidates that the budget or Cancel left untried. */
  untested: texts,
});

export const diagnosisSchema = v.object({
  summary: v.string(),
  method: v.picklist(METHOD_CHOICES),
  /** Causal only when re-runs tested something. */
  mode: modeSchema,
  trace_id: v.string(),
  /** Set when the run was saved. */
  run_id: v.optional(v.string()),
  cancelled: v.boolean(),
  score: v.nullable(v.number()),
  score_source: v.nullable(v.picklist(['given', 'trace', 'judge'])),
  score_range: v.pipe(v.tuple([v.number(), v.number()]), v.readonly()),
  rubric: v.nullable(v.string()),
  llm_tokens: v.number(),
  cost: costSchema,
  /** How many spans were ablated. `reruns` counts every run, repeats and unchanged ones too. */
  ablation_calls: v.number(),
  reruns: v.number(),
  /** The methods that ended, with the problem of each that failed. */
  methods: v.array(
    v.object({ method, status: v.picklist(['done', 'failed']), summary: v.string() }),
  ),
  /** Best first. */
  culprits: v.array(culprit),
  /** Those of the prompt that bear on the first culprit. Absent from version 1. */
  rules: v.optional(v.array(ruleSchema)),
  criteria: v.array(criterion),
  prompts: v.array(promptBlame),
  ablation: v.nullable(ablation),
  /** What the model was not shown, as sentences. */
  left_out: texts,
  warnings: texts,
});

export type Diagnosis = v.InferOutput<typeof diagnosisSchema>;
export type Quote = v.InferOutput<typeof quote>;
export type BrokenRule = v.InferOutput<typeof brokenRule>;
export type Opinion = v.InferOutput<typeof opinion>;
export type Culprit = v.InferOutput<typeof culprit>;
export type Criterion = v.InferOutput<typeof criterion>;
export type PromptBlame = v.InferOutput<typeof promptBlame>;
export type AblationTest = v.InferOutput<typeof ablationTest>;
export type AblationReport = v.InferOutput<typeof ablation>;

/** What a diagnosis will use and may cost, known before anything is sent or run. */
export interface DiagnosisPlan {
  methods: DiagnosisMethod[];
  /** The analysis model and its endpoint. Null when none is asked. */
  model: string | null;
  /** For the critic and decomposition. A judge that is a model also reads each re-run. */
  model_calls: number;
  estimated_tokens: number;
  /** In US dollars at list prices, where they are known. */
  estimated_cost?: number;
  /** Of each ablation. */
  per_rerun?: Estimate;
  /** The file or command that will run, and what scores it. Null without ablation. */
  rerunner: string | null;
  judge: string | null;
  spans_to_ablate: number;
  /** When no span changes the score, and at the very most. */
  fewest_runs: number;
  most_runs: number;
  left_out: string[];
}

export type DiagnosisEvent =
  | { type: 'plan'; plan: DiagnosisPlan }
  | { type: 'method'; method: DiagnosisMethod; status: 'started' | 'done' | 'failed' }
  /** `node_id` is null for an unchanged run, and `score` for one that failed or did not apply. */
  | { type: 'rerun'; node_id: string | null; score: number | null; reruns: number }
  /** The totals, whenever an answer or a re-run has been paid for. */
  | ({ type: 'spent' } & Spent)
  | { type: 'ablated'; test: AblationTest; done: number; total: number }
  /** The guesses, while ablation is still to come. */
  | { type: 'interim'; report: Diagnosis };
