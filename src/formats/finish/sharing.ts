import type { Message, ToolDefinition } from '../../trace/conversation';

/** Hands out one object for all equal messages, and one list for all equal lists of tools. */
export interface Pool {
  message(message: Message): Message;
  /** `earlier` is a list that is already shared, and that this one probably continues. */
  messages(messages: Message[], earlier: Message[]): Message[];
  tools(tools: ToolDefinition[]): ToolDefinition[];
}

export function createPool(): Pool {
  const byContent = new Map<string, Message | Map<string, Message>>();
  const toolKeys = new Map<ToolDefinition, number>();
  const toolsByJson = new Map<string, number>();
  const toolLists = new Map<string, ToolDefinition[]>();

  function message(given: Message): Message {
    // An id is far quicker to look up than a long text, and nearly always tells messages apart.
    const key = given.toolCallId ?? given.toolCalls?.[0]?.id ?? given.text;
    const known = byContent.get(key);
    if (!known) byContent.set(key, given);
    if (!known || known === given) return given;
    if (!(known instanceof Map) && isSame(known, given)) return known;
    const others = known instanceof Map ? known : new Map([[JSON.stringify(known), known]]);
    byContent.set(key, others);
    return remember(others, JSON.stringify(given), given);
  }

  function toolKey(tool: ToolDefinition): number {
    const key = toolKeys.get(tool) ?? remember(toolsByJson, JSON.stringify(tool), toolsByJson.size);
    toolKeys.set(tool, key);
    return key;
  }

  return {
    message,
    messages: (given, earlier) =>
      given.map((item, index) => (item === earlier[index] ? item : message(item))),
    tools: (given) => remember(toolLists, given.map(toolKey).join(), given),
  };
}

function remember<Item>(known: Map<string, Item>, key: string, item: Item): Item {
  if (!known.has(key)) known.set(key, item);
  return known.get(key) ?? item;
}

function isSame(one: Message, other: Message): boolean {
  if (one.text !== other.text || one.role !== other.role) return false;
  return JSON.stringify({ ...one, text: '' }) === JSON.stringify({ ...other, text: '' });
}
