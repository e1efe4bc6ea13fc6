// The one way out for text that Culprit writes down, or shows to a judge or critic.
import { findInField, findSecrets } from './find';
import type { SecretRange } from './rules';

export const MASK = '[secret]';
export const MASKED_NOTE = `Secrets were masked as ${MASK}.`;
/** Why a replay is approximate. */
export const MASKED_CALL = `The call holds ${MASK} in place of a secret.`;

function masked(text: string, ranges: SecretRange[]): string {
  const before = ranges.map(([start], index) => text.slice(ranges[index - 1]?.[1] ?? 0, start));
  return [...before, text.slice(ranges.at(-1)?.[1] ?? 0)].join(MASK);
}

export const maskSecrets = (text: string) => masked(text, findSecrets(text));

/** `JSON.stringify`, with every text masked. */
export const maskedJson = (value: unknown, indent?: number) =>
  JSON.stringify(
    value,
    (name, one: unknown) => (typeof one === 'string' ? masked(one, findInField(name, one)) : one),
    indent,
  );

/** Plain data as it would be read back from a file. */
export const maskedCopy = <Data extends object>(data: Data) => JSON.parse(maskedJson(data)) as Data;

/** A report as JSON, with a warning if anything in it is masked. */
export function maskedReport(report: unknown, indent?: number): string {
  const json = maskedJson(report, indent);
  if (!json.includes(MASK) || json.includes(MASKED_NOTE)) return json;
  const copy = JSON.parse(json) as { warnings?: unknown };
  if (Array.isArray(copy.warnings)) copy.warnings.push(MASKED_NOTE);
  return JSON.stringify(copy, null, indent);
}

/** A report as text or Markdown, with a closing note if anything in it is masked. */
export function maskedPage(page: string): string {
  const text = maskSecrets(page);
  const isUnsaid = /\[secret\\?\]/.test(text) && !text.includes('Secrets were masked');
  return isUnsaid ? `${text.trimEnd()}\n\n${MASKED_NOTE}` : text;
}
