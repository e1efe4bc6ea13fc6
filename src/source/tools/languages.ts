// Which programming language a run was written in, as far as its trace tells.
import { memoized } from '../../trace/collections';
import { asText, isObject } from '../../trace/json';
import { SDK_LANGUAGE, type Span, type Trace } from '../../trace/model';

/** File extensions, and the names that SDKs give and that commands start with. */
const LANGUAGES = [
  /^(py|ipynb|python[\d.]*|pytest|uv|poetry)$/,
  /^([cm]?[jt]sx?|(node|web)(js)?|np[mx]|pnpm|yarn|bun|deno|browser)$/,
  /^(java|kts?|scala|mvnw?|gradlew?)$/,
  /^(cs|fs|dotnet)$/,
  /^(rs|rust|cargo)$/,
  /^(rb|ruby)$/,
  /^go$/,
  /^php$/,
  /^swift$/,
];

export type ToolLanguage = (typeof LANGUAGES)[number];

const named = (word = '') => LANGUAGES.find((names) => names.test(word.toLowerCase()));

/** Undefined for data, which a program in any language may load. */
export const languageOf = (file: string) => named(/\.(\w+)$/.exec(file)?.[1]);

function languageOfSpan({ attributes, code }: Span): ToolLanguage | undefined {
  // Langfuse keeps what OpenTelemetry says of the process apart.
  const { resourceAttributes: resource } = attributes;
  const sdk = (isObject(resource) ? resource : attributes)[SDK_LANGUAGE];
  if (sdk !== undefined) return named(asText(sdk));
  if (code) return languageOf(code.file);
  const words = asText(attributes['culprit.command'] ?? '').split(/[\s"']+/);
  return words.map((word) => languageOf(word) ?? named(word)).find(Boolean);
}

export const languagesOf = memoized(
  ({ spans }: Trace) => new Set(spans.flatMap((span) => languageOfSpan(span) ?? [])),
  new WeakMap(),
);
