import type { JsonObject } from '../trace/json';
import type { Dialect } from '../apis/dialect';

/** A request to a model, with any history that it only named written out. */
export interface ProxiedCall {
  api: Dialect;
  body: JsonObject;
}

/** What to do with a call. An empty one forwards it byte for byte. */
export interface CallPlan {
  /** Takes the place of the agent's request. */
  body?: JsonObject;
  /** A whole response to give, in place of asking the model. */
  response?: JsonObject;
  /** Has a Chat Completions stream report its usage, unseen by an agent that did not ask. */
  needsUsage?: boolean;
  /** Told how the call ended. */
  onEnd?: (exchange: Exchange) => void;
}

/** A call that has ended. `body` is what the model saw. */
export interface Exchange extends ProxiedCall {
  /** The body as the agent spelled it, unless it was changed or its history written out. */
  text?: string;
  /** Where it went, which decides its price. */
  address?: string;
  /** Those that are part of the request's meaning. */
  headers?: Record<string, string>;
  response?: JsonObject;
  /** Set when there is no usable response. The status is 0 when none came. */
  failure?: { status: number; reason: string; agentLeft?: boolean };
  isLive: boolean;
  startMs: number;
  endMs: number;
}

/** Finer than `Date.now()`, so that quick calls keep their order. */
export const nowMs = () => performance.timeOrigin + performance.now();
