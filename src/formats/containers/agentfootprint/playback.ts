import type { JsonObject } from '../../../trace/json';
import type { Edge, UnsentContext } from '../../../trace/model';
import type { Draft } from '../../draft';
import type { Value } from '../../values';
import type { Entry, Recalled } from './context';
import type { RunEvent } from './events';

/** Where one agent stands. */
export interface AgentState {
  /** By slot. A slot that is not composed again carries over. */
  composed: Map<Value, Entry[]>;
  composing: Map<Value, Entry[]>;
  recalled: Recalled[];
  history: JsonObject[];
  call?: Draft;
  decision?: Draft;
}

export interface Playback {
  spans: Map<string, Draft>;
  edges: Edge[];
  unsent: UnsentContext[];
  /** The state at the end of the run. */
  state: JsonObject;
  /** By content hash. */
  injected: Map<Value, Entry>;
  running: Map<Value, Draft>;
}

/** Parallel tool calls share a step, so later ones get a number. */
export function add(
  { spans }: Playback,
  { step, timeMs }: RunEvent,
  draft: Omit<Draft, 'id'>,
  stem = step,
): Draft {
  let id = stem;
  for (let serial = 2; spans.has(id); serial += 1) id = `${stem}.${serial}`;
  const span = { startMs: timeMs, endMs: timeMs, ...draft, id };
  spans.set(id, span);
  return span;
}
