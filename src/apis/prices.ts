// What requests cost, in US dollars at list prices.
import { AsyncLocalStorage } from 'node:async_hooks';

/** `input` includes the tokens that were read from the provider's cache, or written to it. */
export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteForAnHour?: number;
}

/** No one runs these themselves, so behind any gateway their maker's price is a fair guess. */
const SOLD_ONLY = /^(gpt-(?!oss)|o\d|claude-|gemini-)/;

/** Undefined where the price is not known, as for a local model. */
export async function priceOf(usage: Usage, model = '', baseUrl?: string) {
  const name = model.replace(/^models\//, '');
  const bare = name.split('/').at(-1) ?? '';
  const isHosted = baseUrl?.startsWith('https:');
  if (!isHosted && !SOLD_ONLY.test(bare)) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const { input, output, cacheRead = 0, cacheWrite = 0, cacheWriteForAnHour = 0 } = usage;
  const counts = {
    // The library refuses counts that do not add up, which some gateways report.
    input_tokens: Math.max(input, cacheRead + cacheWrite),
    output_tokens: output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    cache_write_1h_tokens: Math.min(cacheWriteForAnHour, cacheWrite),
  };
  const atHost = isHosted ? calcPrice(counts, name, { providerApiUrl: baseUrl }) : null;
  return (atHost ?? (SOLD_ONLY.test(bare) ? calcPrice(counts, bare) : null))?.total_price;
}

/** What some work has used so far. `cost` is set once a price is known. */
export interface Meter {
  tokens: number;
  cost?: number;
}

const meters = new AsyncLocalStorage<Meter>();

/** Adds up what `work` is charged, at any depth, and also where it ends in an error. */
export const metered = <Result>(meter: Meter, work: () => Promise<Result>) =>
  meters.run(meter, work);

export async function charge(usage: Usage, model?: string, baseUrl?: string): Promise<void> {
  const meter = meters.getStore();
  if (!meter) return;
  meter.tokens += usage.input + usage.output;
  const price = await priceOf(usage, model, baseUrl);
  if (price !== undefined) meter.cost = (meter.cost ?? 0) + price;
}
