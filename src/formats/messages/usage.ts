import type { JsonObject } from '../../trace/json';
import type { Tokens } from '../../trace/model';
import { field, numberOf, objectOf, type Value } from '../values';

const INPUT = ['inputTokens', 'promptTokens', 'promptTokenCount', 'input', 'prompt'];
const OUTPUT = ['outputTokens', 'completionTokens', 'candidatesTokenCount', 'output', 'completion'];
const TOTAL = ['totalTokens', 'totalTokenCount', 'total'];

export function tokensOf(input: Value, output: Value, total?: Value): Tokens | undefined {
  const [read, written] = [numberOf(input), numberOf(output)];
  const sum = numberOf(total) || (read ?? 0) + (written ?? 0);
  return sum > 0 ? { input: read, output: written, total: sum } : undefined;
}

/** A usage object in any API's spelling. */
export function readUsage(value: Value): Tokens | undefined {
  if (!value) return undefined;
  const usage = objectOf(value);
  const input = firstCount(usage, INPUT);
  // Anthropic counts cached input apart from the rest.
  const cached = usage.cache_creation_input_tokens === undefined ? 0 : cachedTokens(usage);
  const read = input === undefined || usage.prompt_tokens ? input : input + cached;
  return tokensOf(read, firstCount(usage, OUTPUT), firstCount(usage, TOTAL));
}

const cachedTokens = (usage: JsonObject) =>
  (numberOf(usage.cache_creation_input_tokens) ?? 0) +
  (numberOf(usage.cache_read_input_tokens) ?? 0);

function firstCount(usage: JsonObject, names: string[]): number | undefined {
  return names.map((name) => numberOf(field(usage, name))).find((count) => count !== undefined);
}
