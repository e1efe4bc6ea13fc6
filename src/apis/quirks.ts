import { memoized } from '../trace/collections';
import type { ModelRequest } from '../trace/conversation';
import type { ApiName } from './dialect';
import type { Fault } from './fault';
import type { PreparedRequest } from './prepare';

/** Something that an endpoint has shown, by refusing a request, about one of its models. */
export type Quirk =
  | 'needs-responses'
  | `lacks:${ApiName}`
  | 'needs-reasoning-back'
  | 'refuses-null-content'
  | 'refuses-provider-fields'
  | `refuses:${string}`;

export type Quirks = ReadonlySet<Quirk>;

/** What the requests that worked have shown. */
interface Known {
  quirks: Set<Quirk>;
  apis: Set<ApiName>;
}

const remembered = memoized((_key: string): Known => ({ quirks: new Set(), apis: new Set() }));

/** Shared by every connection of this process, so that each refusal costs one request. */
export const knownOf = (kindOfRequest: unknown[]) => remembered(JSON.stringify(kindOfRequest));

/** What else a server may call a parameter when it refuses it. */
const OTHER_NAMES = new Map([
  [
    'response_format',
    'json.schema|text.format|structured.outputs?|grammar|output_config.format|response.?(json.?)?schema',
  ],
  ['reasoning_effort', 'reasoning.effort|support thinking|output_config.effort|thinking.?level'],
]);
/** These also name parameters such as `max_tokens`, but dropping one is no cure. */
const NOT_ABOUT_A_PARAMETER = /context.(length|size|window)|content_filter|thought.?signature/i;
const IS_LIMIT = /^max_(completion_)?tokens$/;
const NOT_ABOUT_THE_PATH =
  /\b(item|file|response|conversation)\b.* not found|model_not_found|model: /i;

/** The quirk that would explain a refusal, if there is one. `changed` are a Change's parameters. */
export function quirkBehind(
  fault: Fault,
  { dialect, request, names }: PreparedRequest,
  known: Known,
  changed: string[],
): Quirk | undefined {
  const said = `${fault.param} ${fault.code} ${fault.reason}`;
  if (/\bitem\b.*\brs_\w+.*not found/i.test(said)) return 'refuses-provider-fields';
  const lacksPath = [404, 405, 501].includes(fault.status) && !NOT_ABOUT_THE_PATH.test(said);
  // An API that has answered is there, and a proof must not go on in another.
  if (lacksPath && dialect.name !== 'chat' && !known.apis.has(dialect.name))
    return `lacks:${dialect.name}`;
  if (NOT_ABOUT_A_PARAMETER.test(said)) return undefined;
  // llama.cpp reports some malformed requests as 500.
  const blamesNull = /content/i.test(said) && /\bnull|\bnil\b|none|string/i.test(said);
  const hasNull = request.messages.some(({ text, toolCalls }) => !text && toolCalls?.length);
  if (blamesNull && hasNull && [400, 422, 500].includes(fault.status))
    return 'refuses-null-content';
  if (![400, 422].includes(fault.status)) return undefined;

  const mentions = (name: string) =>
    new RegExp(String.raw`\b(${name}|${OTHER_NAMES.get(name) ?? name})\b`, 'i').test(said);
  // Leaving out what the Change conflicts with would change two things. A limit is only renamed.
  if (changed.some((name) => isPlain(name) && !IS_LIMIT.test(name) && mentions(name)))
    return undefined;
  const blamesTools = fault.param === 'reasoning_effort' && request.tools.length > 0;
  const isUnknown = /unrecognized|unknown|unsupported.parameter/i.test(said);
  if (
    dialect.name === 'chat' &&
    (/v1\/responses|Responses API/i.test(said) || (blamesTools && !isUnknown))
  ) {
    return 'needs-responses';
  }
  const blamesBlocks = /encrypted.content|of type .reasoning|invalid .signature/i.test(said);
  if (blamesBlocks || providerFieldsIn(request).some(mentions)) return 'refuses-provider-fields';
  if (mentions('reasoning_content')) return 'needs-reasoning-back';
  const refused =
    names.find((name) => name === fault.param) ?? names.filter(isPlain).find(mentions);
  return refused === undefined ? undefined : `refuses:${refused}`;
}

/** Names come from the trace, so only plain ones may go into a pattern. */
const isPlain = (name: string) => /^\w+$/.test(name);

function providerFieldsIn({ messages }: ModelRequest): string[] {
  return messages
    .flatMap((message) => [message, ...(message.toolCalls ?? [])])
    .flatMap((part) => Object.keys(part.providerFields ?? {}))
    .filter(isPlain);
}
