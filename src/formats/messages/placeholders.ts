import type { Value } from '../values';

const PLACEHOLDERS = new Set<Value>(['__REDACTED__', '<truncated due to size exceeding limit>']);

/** What OpenInference and Langfuse leave in place of content that they hid or dropped. */
export const isPlaceholder = (value: Value) =>
  typeof value === 'string' && value.length < 50 && PLACEHOLDERS.has(value);
