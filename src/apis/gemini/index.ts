import { isObject, type JsonObject } from '../../trace/json';
import type { Dialect, Editor } from '../dialect';
import { appended, editContent, editDefinition, isBlank, withoutEmptied } from '../edit';
import { eventStream } from '../events';
import { objectAt, objectsAt, parseWire, spelling, textAt, writeWire } from '../wire-json';
import { parameters, partsOf, write } from './write';

export const gemini: Dialect = {
  name: 'gemini',
  label: 'Gemini API',
  pattern: /\/models\/(?<model>[^/]+):(?:(?<stream>streamG)|g)enerateContent$/,
  path({ model, stream }) {
    // The name comes from a trace, so it must stay one segment.
    const name = encodeURIComponent(textAt(model).replace(/^models\//, ''));
    return `/models/${name || '-'}:${stream ? 'streamG' : 'g'}enerateContent`;
  },
  keyHeader: 'x-goog-api-key',
  turns: 'contents',
  parameters,
  write,
  edit,
  respond: (reply, modelVersion) => ({
    candidates: [{ content: { role: 'model', parts: partsOf(reply) }, finishReason: 'STOP' }],
    modelVersion,
  }),
  isResponse: ({ candidates, promptFeedback }) => Boolean(candidates ?? promptFeedback),
  assemble,
  stream: (response) => eventStream([response]),
};

function edit(body: JsonObject, editor: Editor): JsonObject {
  const given = objectsAt(body.contents);
  const turns = given.map((turn) => {
    const type = turn.role === 'model' ? 'assistant' : 'user';
    const parts = editContent(turn.parts, (text) => editor.text({ type }, text));
    return { ...turn, parts: objectsAt(parts).map((part) => editToolPart(part, editor)) };
  });
  const restored = objectsAt(write({ messages: editor.restoredTurns, tools: [] }).contents);
  const key = spelling(body, 'systemInstruction');
  const instruction = objectAt(body[key]);
  const said = editContent(instruction.parts ?? [], (text) =>
    editor.text({ type: 'system' }, text),
  );
  const parts = appended(said, editor.systemAddition, (text) => ({ text }));
  return {
    ...withTools(body, editor),
    [key]: isBlank(parts) ? undefined : { ...instruction, parts },
    contents: [...restored, ...withoutEmptied(given, turns, 'parts')],
  };
}

function editToolPart(part: JsonObject, editor: Editor): JsonObject {
  for (const [name, field, type] of [
    ['functionCall', 'args', 'arguments'],
    ['functionResponse', 'response', 'tool'],
  ] as const) {
    const key = spelling(part, name);
    const tool = part[key];
    if (!isObject(tool) || !tool[field]) continue;
    const slot = { type, toolName: textAt(tool.name), callId: textAt(tool.id) || undefined };
    const text = editor.text(slot, writeWire(tool[field]));
    return { ...part, [key]: { ...tool, [field]: parseWire(text) ?? { result: text } } };
  }
  return part;
}

function withTools(body: JsonObject, editor: Editor): JsonObject {
  const withdrawn: string[] = [];
  const tools = objectsAt(body.tools).flatMap((tool) => {
    const key = spelling(tool, 'functionDeclarations');
    const kept = objectsAt(tool[key]).flatMap((one) => {
      const edited = editDefinition(
        one,
        editor,
        one.parameters ? 'parameters' : spelling(one, 'parametersJsonSchema'),
      );
      if (!edited) withdrawn.push(textAt(one.name));
      return edited ? [edited] : [];
    });
    return !tool[key] ? [tool] : kept.length > 0 ? [{ ...tool, [key]: kept }] : [];
  });
  if (withdrawn.length === 0) return body.tools ? { ...body, tools } : body;
  const key = spelling(body, 'toolConfig');
  if (tools.length === 0) return { ...body, tools: undefined, [key]: undefined };
  return { ...body, tools, [key]: body[key] && configWithout(withdrawn, objectAt(body[key])) };
}

/** With none of the functions left that it insisted on, the model chooses freely. */
function configWithout(withdrawn: string[], config: JsonObject): JsonObject | undefined {
  const key = spelling(config, 'functionCallingConfig');
  const calling = objectAt(config[key]);
  const namesKey = spelling(calling, 'allowedFunctionNames');
  const allowed = calling[namesKey];
  if (!Array.isArray(allowed) || allowed.length === 0) return config;
  const left = allowed.filter((name) => !withdrawn.includes(textAt(name)));
  if (left.length > 0) return { ...config, [key]: { ...calling, [namesKey]: left } };
  return Object.keys(config).length > 1 ? { ...config, [key]: undefined } : undefined;
}

function assemble(events: JsonObject[]): JsonObject | undefined {
  const chunks = events.flatMap(({ candidates }) =>
    objectsAt(candidates).filter(({ index }) => !index),
  );
  const whole: JsonObject = Object.assign({}, ...events);
  if (!chunks.some(({ finishReason }) => finishReason))
    return chunks.length === 0 && whole.promptFeedback ? whole : undefined;
  const parts: JsonObject[] = [];
  for (const part of chunks.flatMap(({ content }) => objectsAt(objectAt(content).parts))) {
    const last = parts.at(-1);
    // A signature ends its part.
    const goesOn =
      last &&
      'text' in last &&
      'text' in part &&
      last.thought === part.thought &&
      !last.thoughtSignature;
    if (goesOn) Object.assign(last, part, { text: textAt(last.text) + textAt(part.text) });
    else parts.push({ ...part });
  }
  return {
    ...whole,
    candidates: [Object.assign({}, ...chunks, { content: { role: 'model', parts } })],
  };
}
