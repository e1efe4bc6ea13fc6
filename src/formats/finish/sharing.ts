import type { Message, ToolDefinition } from '../../trace/conversation';
import { digestOf } from '../../trace/edges/texts';
import { isObject } from '../../trace/json';
import type { Value } from '../values';

/** Hands out one object for all equal messages, and one list for all equal lists of tools. */
export interface MessagePool {
  message: (message: Message) => Message;
  tools(tools: ToolDefinition[]): ToolDefinition[];
}

/** One message under a key, or several by their JSON. */
type Known = Message | Map<string, Message>;

export function createPool(): MessagePool {
  const results = new Map<string, Known>();
  const turns = new Map<string, Known>();
  const toolKeys = new Map<ToolDefinition, number>();
  const toolsByJson = new Map<string, number>();
  const toolLists = new Map<string, ToolDefinition[]>();

  function message(given: Message): Message {
    // An id is far quicker to look up than a long text. Some models reuse ids, so the size is added.
    const call = given.toolCalls?.[0];
    const id = given.toolCallId ?? call?.id;
    const key =
      id === undefined ? digestOf(given.text) : id + (call?.arguments ?? given.text).length;
    const byContent = given.role === 'tool' ? results : turns;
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
    tools: (given) => remember(toolLists, given.map(toolKey).join(), given),
  };
}

function remember<Item>(known: Map<string, Item>, key: string, item: Item): Item {
  if (!known.has(key)) known.set(key, item);
  return known.get(key) ?? item;
}

function isSame(one: Value, other: Value): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return false;
  for (const key in one) if (!isSame(one[key], other[key])) return false;
  for (const key in other) if (!(key in one)) return false;
  return true;
}
