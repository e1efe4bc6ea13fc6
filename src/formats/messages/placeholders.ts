// What recorders leave in place of content that they hid or dropped.
import type { Value } from '../values';

const PLACEHOLDERS = new Set<Value>(['__REDACTED__', '<truncated due to size exceeding limit>']);

/** Stands for a whole input or output, which then counts as not recorded. */
export const isPlaceholder = (value: Value) =>
  typeof value === 'string' && value.length < 50 && PLACEHOLDERS.has(value);

const BY_RECORDER =
  /__REDACTED__|redacted-by-litellm|litellm_truncated|truncated by litellm|\[Scrubbed due to |<truncated due to size exceeding limit>|<fully masked due to|value has been dropped because/;
const WHOLE_TEXT = /^(?:[[<]+(?:redacted|masked|filtered)[\]>]+|redacted|\*{3,})$/i;

/** Whether a recorder hid part of a text. */
export const holdsPlaceholder = (text: string) => BY_RECORDER.test(text);

/** Whether a recorder hid all that a message said. */
export const isMask = (text: string) => WHOLE_TEXT.test(text);

/** A mask that the application may as well have sent. */
export const MAY_BE_MASKED = /[[<]REDACTED[\w :-]*[\]>]/;
