import type { Message, ToolDefinition } from '../../trace/conversation';
import { digestOf } from '../../trace/edges/texts';
import { isObject } from '../../trace/json';
import type { Value } from '../values';

/** Hands out one object for all equal messages, and one list for all equal lists of tools. */
export interface MessagePool {
  message: (message: Message) => Message;
  tools(tools: ToolDefinition[]): ToolDefinition[];
}

export function createPool(): MessagePool {
  const results = new Map<string, Message>();
  const turns = new Map<string, Message>();
  const toolKeys = new Map<ToolDefinition, number>();
  const toolsByJson = new Map<string, number>();
  const toolLists = new Map<string, ToolDefinition[]>();

  /** The keys go from the quickest to the surest. Some models reuse their ids in each run. */
  function message(given: Message): Message {
    const under = (key: string) => {
      const known = remember(given.role === 'tool' ? results : turns, key, given);
      return isSame(known, given) ? known : undefined;
    };
    const call = given.toolCalls?.[0];
    const id = given.toolCallId ?? call?.id ?? '';
    return (
      (id === '' ? undefined : under(id)) ??
      under(id + digestOf(call?.arguments ?? given.text)) ??
      under(JSON.stringify(given)) ??
      given
    );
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
  const earlier = known.get(key);
  if (earlier === undefined) known.set(key, item);
  return earlier ?? item;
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
