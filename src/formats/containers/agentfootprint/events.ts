import type { JsonObject } from '../../../trace/json';
import { timeOf } from '../../time';
import { objectOf, objectsOf, stringOf, type Value } from '../../values';

export const EVENT_PREFIX = 'agentfootprint.';

export interface RunEvent {
  /** Without the prefix. */
  type: string;
  /** `[subflow/]stage#n`. */
  step: string;
  /** The agent that it belongs to, where several run side by side. */
  scope: string;
  timeMs: number | undefined;
  payload: JsonObject;
}

export function eventsOf(given: Value): RunEvent[] {
  return objectsOf(given).map(({ type, payload, meta }, index) => {
    const step = stringOf(objectOf(meta).runtimeStageId) ?? `event#${index}`;
    // An agent's own subflows are named `sf-…`; any other is a member of a composition.
    const subflows = step.split('/').slice(0, -1);
    return {
      type: stringOf(type)?.slice(EVENT_PREFIX.length) ?? '',
      step,
      scope: subflows.filter((name) => !name.startsWith('sf-') && name !== 'final').join('/'),
      timeMs: timeOf(objectOf(meta).wallClockMs),
      payload: objectOf(payload),
    };
  });
}
