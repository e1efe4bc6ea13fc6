// The request that goes out: the recorded body where it can be, and a note of all that differs.
import type { ModelRequest } from '../trace/conversation';
import type { JsonObject } from '../trace/json';
import { type Disclose, withLimit, writeRequest } from './adapt';
import { editBody, readRequest, withReasoningAlike } from './apply';
import { chat } from './chat';
import type { ApiName, Dialect } from './dialect';
import { DIALECTS, versionHeaders } from './dialects';
import { fieldsBeyond, parametersFor, withoutRefused, withParameters } from './parameters';
import type { CompletionOptions, Endpoint } from './port';
import { apisAt } from './providers';
import type { Quirks } from './quirks';
import { turnsIn } from './edit';
import { objectsAt, textAt } from './wire-json';

/** How a reply is delivered and kept, and options of a client, which a gateway might obey. */
const NOT_FOR_THE_MODEL =
  /^(stream(_options)?|background|store|timeout|api_(key|base|version)|base_url|(extra_)?headers|extra_query)$/;
const NOT_A_SETTING = /^(stream|model|messages|previous_response_id|conversation)$/;
/** After one of these, the messages have to be written anew. */
const ABOUT_MESSAGES = [
  'needs-reasoning-back',
  'refuses-null-content',
  'refuses-provider-fields',
] as const;

export type PreparedRequest = ReturnType<typeof prepare>;

export function prepare(
  given: ModelRequest,
  options: CompletionOptions,
  endpoint: Endpoint,
  quirks: Quirks,
) {
  const adaptations = new Set<string>();
  const disclose: Disclose = (adaptation) => adaptations.add(adaptation);
  const { sent, change = {}, variation = {}, compared = {}, sequel = [] } = options.replay ?? {};
  const dialect = dialectFor(sent?.api ?? given.api, endpoint, quirks, disclose);
  const parameters = parametersFor(given, options, endpoint.baseUrl);
  const recorded = sent && replayable(sent.body, disclose);
  const isOwn = sent?.api === dialect.name;
  const isVerbatim = isOwn && !ABOUT_MESSAGES.some((quirk) => quirks.has(quirk));
  const base =
    recorded && isVerbatim
      ? recorded
      : writeRequest(dialect, { ...given, parameters }, quirks, disclose);
  if (recorded && !isVerbatim) {
    const lost = [
      ...fieldsBeyond(DIALECTS[sent.api], recorded, parameters),
      ...hostedToolsIn(recorded),
    ].join(', ');
    disclose(`The request was rebuilt from its messages and tools${lost && `, without ${lost}`}.`);
  } else if (!recorded) {
    const lost = Object.keys(given.parameters).filter(
      (name) => given.parameters[name] && !(name in chat.parameters) && !NOT_A_SETTING.test(name),
    );
    if (lost.length > 0) disclose(`The request was rebuilt without ${lost.join(', ')}.`);
  }

  const alike = withReasoningAlike(dialect, base, [compared, change, variation]);
  alike.notes.forEach(disclose);
  const more =
    sequel.length > 0
      ? writeRequest(dialect, { messages: sequel, tools: [], parameters: {} }, quirks, disclose)
      : undefined;
  const turns = more && [alike.body, more].flatMap((part) => turnsIn(part[dialect.turns]));
  const whole = {
    model: endpoint.model ?? given.model ?? recorded?.model,
    ...alike.body,
    ...(endpoint.model && { model: endpoint.model }),
    ...(turns && { [dialect.turns]: turns }),
    ...(dialect.name === 'responses' && { store: false }),
  };
  const edited = editBody(dialect, whole, change);
  let body = editBody(dialect, edited, variation);
  if (quirks.has('needs-responses') && dialect.name === 'chat') {
    body = withParameters(dialect, body, { reasoning_effort: 'none' });
    disclose('Reasoning was turned off: with tools it needs the Responses API, which is missing.');
  }
  body = withLimit(dialect, withoutRefused(dialect, body, quirks, change, disclose), disclose);
  return {
    dialect,
    body,
    headers: { ...dialect.headers, ...versionHeaders(isOwn ? sent.headers : {}) },
    request: options.replay ? readRequest(dialect, body) : given,
    /** What a refusal may be about. */
    names: [
      ...Object.keys(parameters),
      ...(recorded && isVerbatim ? fieldsBeyond(dialect, recorded, {}) : []),
    ],
    applied: edited !== whole,
    adaptations: [...adaptations],
  };
}

function dialectFor(
  own: ApiName | undefined,
  { baseUrl }: Endpoint,
  quirks: Quirks,
  disclose: Disclose,
): Dialect {
  const spoken = apisAt(baseUrl).filter((name) => !quirks.has(`lacks:${name}`));
  const isForced = quirks.has('needs-responses');
  const wanted = isForced ? 'responses' : own;
  const dialect = DIALECTS[spoken.find((name) => name === wanted) ?? spoken[0] ?? 'chat'];
  if (isForced && dialect.name === 'responses' && own !== 'responses') {
    disclose('The call went through the Responses API, which this model requires for it.');
  } else if (own && own !== dialect.name) {
    disclose(
      `The call was translated to the ${dialect.label}, as the endpoint has no ${DIALECTS[own].label}.`,
    );
  }
  return dialect;
}

/** The tools that only the provider can run, by their type or, in Gemini, their one field. */
const hostedToolsIn = ({ tools }: JsonObject) =>
  objectsAt(tools)
    .flatMap((tool) => (tool.type || tool.name ? [textAt(tool.type)] : Object.keys(tool)))
    .filter((kind) => !/^(function|$)/.test(kind));

/** A body comes from a trace, so nothing in it may reach another host or act in the world. */
export function replayable(body: JsonObject, disclose: Disclose = () => {}): JsonObject {
  const { mcp_servers, ...rest } = Object.fromEntries(
    Object.entries(body).filter(([name]) => !NOT_FOR_THE_MODEL.test(name)),
  );
  const offered = objectsAt(rest.tools);
  const tools = offered.filter(
    ({ type, mcpServers }) => type !== 'mcp' && type !== 'mcp_toolset' && !mcpServers,
  );
  if (!mcp_servers && tools.length === offered.length) return rest;
  disclose('Remote tool servers were left out, since a replay must not act through them.');
  return { ...rest, tools: tools.length > 0 ? tools : undefined };
}
