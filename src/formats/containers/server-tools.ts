import type { Message } from '../../trace/conversation';
import type { Draft } from '../draft';
import { idOf, stringOf } from '../values';

/** Tools that the provider ran during a call, such as a web search, as spans inside it. */
export function serverToolsOf({ providerBlocks = [] }: Message, parentId: string): Draft[] {
  const uses = providerBlocks.filter((block) => /_(use|call)$/.test(stringOf(block.type) ?? ''));
  return uses.map((use, index) => {
    const name = stringOf(use.name) ?? stringOf(use.type)?.replace(/_call$/, '') ?? 'tool';
    const result = providerBlocks.find((block) => use.id && block.tool_use_id === use.id);
    return {
      id: `${parentId}.server${index}`,
      parentId,
      name,
      kind: 'tool',
      status: 'ok',
      toolName: name,
      toolCallId: idOf(use.id),
      input: use.input ?? use.arguments ?? use.action ?? use.queries ?? use.code,
      output: result?.content ?? use.output ?? use.results ?? use.outputs,
    };
  });
}
