import * as v from 'valibot';
import type { Endpoint } from '../apis/port';
import { callback, type Operation, validated } from './operation';
import type { Host } from './options';
import { learnSecrets } from './secrets';

const text = v.optional(v.string());
const anyFunction = v.optional(callback());

const endpoint = v.strictObject({
  baseUrl: v.string(),
  apiKey: text,
  keyAdvice: text,
  model: text,
  headers: v.optional(v.record(v.string(), v.string())),
  timeoutMs: v.optional(v.number()),
  isInferred: v.optional(v.boolean()),
  inferredFor: v.optional(v.unknown()),
} satisfies Record<keyof Endpoint, unknown>);

const HOST = {
  workspace: text,
  runDir: text,
  endpoint: v.optional(endpoint),
  analysis: v.optional(
    v.lazy((given) => (v.is(v.object({ complete: callback() }), given) ? v.unknown() : endpoint)),
  ),
  embeddings: v.optional(endpoint),
  signal: v.optional(v.instance(AbortSignal)),
  onEvent: anyFunction,
  consent: anyFunction,
  alwaysAsk: v.optional(v.boolean()),
  allowance: v.optional(v.object({ left: v.number() })),
  buffers: v.optional(v.record(v.string(), v.string())),
  changedFiles: v.optional(v.array(v.string())),
  open: anyFunction,
  read: anyFunction,
} satisfies Record<keyof Host, unknown>;

/** A program gives an operation's input and its host as one object. */
export function checkedOptions<Options extends Host<never>>(
  input: { entries: v.ObjectEntries },
  options: Options,
) {
  validated(v.strictObject({ trace: text, ...HOST, ...input.entries }), options);
  learnSecrets(options);
  return options;
}

export async function callOperation<Entries extends v.ObjectEntries, Output, Plan, Event>(
  operation: Operation<Entries, Output, Plan, Event>,
  options: v.InferOutput<typeof operation.input> & Host<Event>,
): Promise<Output> {
  return operation.run(checkedOptions(operation.input, options), options);
}
