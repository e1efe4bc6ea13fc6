// The parts of editing a request that the APIs share.
import type { Message, Role } from '../trace/conversation';
import { isObject, type Json, type JsonObject } from '../trace/json';
import { objectsAt, textAt } from './wire-json';
import type { Editor } from './dialect';

type Content = Json | undefined;

/** Stands for an emptied message that cannot be dropped, since endpoints reject empty ones. */
export const EMPTIED_MESSAGE = '(empty)';

/** Responses also takes one text in place of a list. */
export const turnsIn = (turns: Content): JsonObject[] =>
  typeof turns === 'string' ? [{ role: 'user', content: turns }] : objectsAt(turns);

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
  const textParts = parts.filter((part) => typeof part.text === 'string' && !part.thought);
  const texts = textParts.map((part) => textAt(part.text));
  const whole = edit(texts.join('\n'));
  if (texts.length === 0 || whole === texts.join('\n')) return content;
  const edited = shareOut(whole, texts.length > 1 ? texts.map(edit) : [whole]);
  return parts.flatMap((part) => {
    const text = edited[textParts.indexOf(part)];
    if (text === undefined) return [part];
    return text.trim() === '' && !part.thoughtSignature ? [] : [{ ...part, text }];
  });
}

/** Parts keep their places among images and cache marks, unless the edit spans several. */
function shareOut(whole: string, parts: string[]): string[] {
  const squeezed = (text: string) => text.replace(/\s+/g, '');
  if (squeezed(parts.join('')) === squeezed(whole)) return parts;
  return parts.map((_, index) => (index === 0 ? whole : ''));
}

/**
 * Endpoints reject an emptied turn, so it is dropped. It is marked instead where the roles would
 * no longer alternate, and after a reasoning item, which is refused without what followed it.
 */
export function withoutEmptied(given: JsonObject[], edited: JsonObject[], key = 'content') {
  const emptied = new Set(
    edited.filter(
      (turn, at) =>
        isBlank(turn[key]) &&
        !isBlank(given[at]?.[key]) &&
        roleOf(turn) !== 'tool' &&
        !objectsAt(turn.tool_calls).length,
    ),
  );
  const isUsers = (turn?: JsonObject) =>
    turn?.role === 'user' || (key === 'parts' && turn && !turn.role);
  const mark = key === 'parts' ? [{ text: EMPTIED_MESSAGE }] : EMPTIED_MESSAGE;
  const rest = edited.filter(
    (turn, at) =>
      !emptied.has(turn) ||
      isUsers(turn) ||
      edited.length === 1 ||
      edited[at - 1]?.type === 'reasoning',
  );
  const kept: JsonObject[] = [];
  for (const [at, turn] of rest.entries()) {
    if (!emptied.has(turn)) kept.push(turn);
    else if (!isUsers(turn) || ![kept.at(-1), rest[at + 1]].some(isUsers))
      kept.push({ ...turn, [key]: mark });
  }
  return kept;
}

type TextPart = (text: string) => JsonObject;

/** Adds a paragraph to a system prompt. */
export function appended(
  content: Content,
  text: string,
  part: TextPart = (text) => ({ type: 'text', text }),
): Content {
  if (text === '') return content;
  if (Array.isArray(content)) return [...content, part(text)];
  return isBlank(content) ? text : `${textAt(content)}\n\n${text}`;
}

/** Puts added text at the end of the opening system messages, and restored turns after them. */
export function withAdditions(
  messages: JsonObject[],
  { systemAddition, restoredTurns }: Pick<Editor, 'systemAddition' | 'restoredTurns'>,
  part?: TextPart,
): JsonObject[] {
  const firstTurn = messages.findIndex((message) => roleOf(message) !== 'system');
  const system = messages.slice(0, firstTurn < 0 ? undefined : firstTurn);
  const turns = messages.slice(system.length);
  if (systemAddition !== '') {
    const last = system.pop() ?? { role: 'system' };
    system.push({ ...last, content: appended(last.content, systemAddition, part) });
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
  const kept = tools.map((tool) => definitionIn(tool).name);
  const withdrawn = offered
    .map((tool) => definitionIn(tool).name)
    .filter((name) => !kept.includes(name));
  return { ...request, tools, tool_choice: choiceWithout(withdrawn, request.tool_choice) };
}

/** A choice may name one tool, or list those allowed: in itself, or in Chat Completions one level down. */
function choiceWithout(withdrawn: Content[], choice: Content): Content {
  if (!isObject(choice) || withdrawn.length === 0) return choice;
  const isLeft = (tool: JsonObject) => !withdrawn.includes(definitionIn(tool).name ?? null);
  if (choice.type !== 'allowed_tools') return isLeft(choice) ? choice : undefined;
  const inner = isObject(choice.allowed_tools) ? choice.allowed_tools : undefined;
  const tools = objectsAt((inner ?? choice).tools).filter(isLeft);
  // The other tools were not allowed, and must not become so.
  if (tools.length === 0) return 'none';
  return inner ? { ...choice, allowed_tools: { ...inner, tools } } : { ...choice, tools };
}

const definitionIn = (tool: JsonObject) => (isObject(tool.function) ? tool.function : tool);

export function editDefinition(wire: JsonObject, editor: Editor, schemaKey: string) {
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

const openingOf = (messages: Message[]) => {
  const firstTurn = messages.findIndex(({ role }) => role !== 'system');
  return messages.slice(0, firstTurn < 0 ? undefined : firstTurn);
};

export const systemTextOf = (messages: Message[]) =>
  openingOf(messages)
    .map(({ text }) => text)
    .join('\n');

/** For APIs with two roles, in which all that is not the model's is the user's. */
export function alternating(messages: Message[], partsOf: (message: Message) => JsonObject[]) {
  const turns: { isModel: boolean; parts: JsonObject[] }[] = [];
  for (const message of messages.slice(openingOf(messages).length)) {
    const [last, parts, isModel] = [turns.at(-1), partsOf(message), message.role === 'assistant'];
    if (last && !last.isModel && message.role === 'tool') last.parts.push(...parts);
    else if (parts.length > 0) turns.push({ isModel, parts });
  }
  return turns;
}
