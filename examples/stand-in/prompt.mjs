// What a script can see of a Chat Completions request.

const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');

export function readPrompt({ messages, tools = [] }) {
  const said = (...roles) =>
    messages
      .filter((message) => roles.includes(message.role))
      .map(textOf)
      .join('\n');
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  const resultOf = (call) => messages.find((message) => message.tool_call_id === call.id) ?? {};
  return {
    system: said('system', 'developer'),
    user: said('user'),
    /** The description of each tool on offer, by name. */
    tools: Object.fromEntries(
      tools.map(({ function: tool }) => [tool.name, tool.description ?? '']),
    ),
    /** The result of each tool that was called, by name. */
    results: Object.fromEntries(calls.map((call) => [call.function.name, textOf(resultOf(call))])),
  };
}

export const sentencesOf = (text) => text.split(/(?<=[.!?])\s+|\n/);

/** One field of a result in JSON. Undefined when the result, or that field, was taken out. */
export function field(result, name) {
  try {
    return JSON.parse(result)[name];
  } catch {
    return undefined;
  }
}
