import type { ToolDefinition } from './conversation';
import { divide, type Part } from './parts';

export function definitionText({ name, description, parameters }: ToolDefinition): string {
  return JSON.stringify({ name, description, parameters }, null, 2);
}

export const isToolName = ({ path }: Pick<Part, 'path'>) =>
  path?.length === 1 && path[0] === 'name';

/**
 * A definition's removable parts: its descriptions, and its name, which stands for the rest. The
 * tool is withdrawn only when all of them go, so a bad sentence is told apart from a needed tool.
 */
export function definitionParts(text: string): Part {
  const root = divide(text);
  return { ...root, children: root.children.flatMap(removable) };
}

function removable(part: Part): Part[] {
  if (isToolName(part)) return [{ ...part, children: [] }];
  const holdsItems = part.children.some((child) => child.isItem);
  if (holdsItems) return part.children.flatMap(removable);
  const isDescription = part.path?.at(-1) === 'description' && !/(\{\}|"")$/.test(part.text);
  return isDescription ? [part] : [];
}
