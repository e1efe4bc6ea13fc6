import type { Trace } from './model';

/** One turn of an agent's loop. All members are span ids. */
export interface LoopFrame {
  /** From 0, over the whole run. */
  index: number;
  call: string;
  /** The steps whose output this call was the first in its conversation to read. */
  fedBy: string[];
  /** For each of those that a model call chose to run, that call. */
  chosenBy: Record<string, string>;
  /** The steps that this call chose to run. */
  ran: string[];
}

export function loopFrames(trace: Trace): LoopFrame[] {
  const frames = new Map<string, LoopFrame>();
  const calls = trace.spans.filter((span) => span.kind === 'llm');
  for (const [index, { id }] of calls.entries()) {
    frames.set(id, { index, call: id, fedBy: [], chosenBy: {}, ran: [] });
  }
  const chooser = new Map<string, string>();
  for (const { from, to, kind } of trace.edges) {
    if (kind === 'data') frames.get(to)?.fedBy.push(from);
    if (kind === 'control' && frames.has(from)) {
      frames.get(from)?.ran.push(to);
      chooser.set(to, from);
    }
  }
  for (const frame of frames.values()) {
    const chosen = frame.fedBy.flatMap((id) => {
      const call = chooser.get(id);
      return call === undefined ? [] : [[id, call] as const];
    });
    frame.chosenBy = Object.fromEntries(chosen);
  }
  return [...frames.values()];
}
