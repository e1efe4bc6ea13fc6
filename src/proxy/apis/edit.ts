// The parts of editing a request that the three APIs share.
import type { Role } from '../../trace/conversation';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { EMPTIED_MESSAGE } from '../../trace/rewrite';
import { objectAt, objectsAt, textAt } from '../wire-json';
import type { Editor } from './api';

type Content = Json | undefined;

export function roleOf({ role }: JsonObject): Role | undefined {
  if (role === 'developer') return 'system';
  if (role === 'function') return 'tool';
  return (['system', 'user', 'assistant', 'tool'] as const).find((known) => known === role);
}

export const isBlank = (content: Content) =>
  Array.isArray(content) ? content.length === 0 : textAt(content).trim() === '';

/** Edits a string, or the text parts of a list as one text. The same value when untouched. */
export function editContent(content: Content, edit: (text: string) => string): Content {
  if (typeof content === 'string') return edit(content);
  const parts = objectsAt(content);
  const textParts = parts.filter((part) => typeof part.text === 'string');
  const texts = textParts.map((part) => textAt(part.text));
  const whole = edit(texts.join('\n'));
  if (texts.length === 0 || whole === texts.join('\n')) return content;
  const edited = shareOut(whole, texts.length > 1 ? texts.map(edit) : [whole]);
  return parts.flatMap((part) => {
    const text = edited[textParts.indexOf(part)];
    if (text === undefined) return [part];
    return text.trim() === '' ? [] : [{ ...part, text }];
  });
}

/** Parts keep their places among images and cache marks, unless the edit spans several. */
function shareOut(whole: string, parts: string[]): string[] {
  const squeezed = (text: string) => text.replace(/\s+/g, '');
  if (squeezed(parts.join('')) === squeezed(whole)) return parts;
  return parts.map((_, index) => (index === 0 ? whole : ''));
}

/** Endpoints reject empty messages, so one that the edit emptied is dropped or marked. */
export function withContent(message: JsonObject, content: Content, mustStay: boolean) {
  if (content === message.content || !isBlank(content)) return [{ ...message, content }];
  return mustStay || message.role === 'user' ? [{ ...message, content: EMPTIED_MESSAGE }] : [];
}

/** Adds a paragraph to a system prompt. `type` is what the API calls a text part. */
export function appended(content: Content, text: string, type = 'text'): Content {
  if (text === '') return content;
  if (isBlank(content)) return text;
  return Array.isArray(content) ? [...content, { type, text }] : `${textAt(content)}\n\n${text}`;
}

/** Puts added text at the end of the opening system messages, and restored turns after them. */
export function withAdditions(
  messages: JsonObject[],
  { systemAddition, restoredTurns }: Pick<Editor, 'systemAddition' | 'restoredTurns'>,
  partType?: string,
): JsonObject[] {
  const firstTurn = messages.findIndex((message) => roleOf(message) !== 'system');
  const system = messages.slice(0, firstTurn < 0 ? undefined : firstTurn);
  const turns = messages.slice(system.length);
  if (systemAddition !== '') {
    const last = system.pop() ?? { role: 'system' };
    system.push({ ...last, content: appended(last.content, systemAddition, partType) });
  }
  const restored = restoredTurns.map(({ role, text }) => ({ role, content: text }));
  return [...system, ...restored, ...turns];
}

/** A definition stands in the tool itself or, in Chat Completions, in its `function`. */
export function withTools(request: JsonObject, editor: Editor, schemaKey: string): JsonObject {
  const offered = objectsAt(request.tools);
  const tools = offered.flatMap((tool) => {
    const definition = editDefinition(definitionIn(tool), editor, schemaKey);
    if (!definition) return [];
    return [tool.function ? { ...tool, function: definition } : definition];
  });
  if (offered.length === 0) return request;
  if (tools.length === 0) {
    return { ...request, tools: undefined, tool_choice: undefined, parallel_tool_calls: undefined };
  }
  const chosen = definitionIn(objectAt(request.tool_choice)).name;
  const isWithdrawn = chosen && !tools.some((tool) => definitionIn(tool).name === chosen);
  return { ...request, tools, tool_choice: isWithdrawn ? undefined : request.tool_choice };
}

const definitionIn = (tool: JsonObject) => (isObject(tool.function) ? tool.function : tool);

function editDefinition(wire: JsonObject, editor: Editor, schemaKey: string) {
  const { name, description, [schemaKey]: schema } = wire;
  if (typeof name !== 'string') return wire;
  const given = {
    name,
    description: typeof description === 'string' ? description : undefined,
    parameters: isObject(schema) ? schema : undefined,
  };
  const edited = editor.tool(given);
  if (edited === given) return wire;
  return edited && { ...wire, description: edited.description, [schemaKey]: edited.parameters };
}
