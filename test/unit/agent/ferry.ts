import path from 'node:path';
import { type ChatBody, type ScriptedReply, toolCall } from '../../support/scripted-model';

export const AGENT = path.join(import.meta.dirname, 'ferry-agent.mjs');

/** Plays the model for the ferry agent. Like some real servers, it gives every call the same id. */
export function ferryModel(prompt: string, { messages }: ChatBody): ScriptedReply {
  const results = messages.filter(({ role }) => role === 'tool').length;
  const session = /Session (\S+)/.exec(prompt)?.[1];
  const timetable = prompt.includes('mentions the cold') ? 'winter_times' : 'current_times';
  if (results < 2) {
    return { tool_calls: [toolCall('call_0', results ? timetable : 'find_route', { session })] };
  }
  return `The last ferry is at ${/leaves at (\w+)/.exec(prompt)?.[1] ?? 'an unknown time'}.`;
}
