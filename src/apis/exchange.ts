import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { CulpritError } from '../errors';
import { memoized } from '../trace/collections';
import type { Json } from '../trace/json';
import { addressOf } from './address';
import type { Dialect } from './dialect';
import { faultIn, isTransient, quoteFault, type Fault } from './fault';
import type { Endpoint } from './port';
import { createTransport } from './transport';

const RETRIES = 3;
const MOST_LANES = 256;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

type ServerAnswer = { body: Json | undefined; fault?: undefined } | { fault: Fault };

/** A rate limit halves the lanes, and each reply gives a part of one back, as TCP does. */
function createLanes() {
  const queue = pLimit(MOST_LANES);
  let width = MOST_LANES;
  const resize = (to: number) =>
    (queue.concurrency = Math.floor((width = Math.min(MOST_LANES, Math.max(1, to)))));
  return {
    queue,
    widen: () => resize(width + 1 / width),
    halve: () => resize(Math.min(width, queue.activeCount) / 2),
  };
}

/** A limit is the server's, so the replays of many runs and their judges all share its lanes. */
const lanesAt = memoized<string, ReturnType<typeof createLanes>>(createLanes);

/** Sends a request until it works, or fails in a way that waiting will not cure. */
export function createExchange(endpoint: Endpoint, dialect?: Dialect) {
  const send = createTransport(endpoint, dialect);
  const lanes = lanesAt(addressOf(endpoint.baseUrl));

  async function sendInLane(path: string, request?: string, signal?: AbortSignal) {
    for (let retries = 0; ; retries += 1) {
      const reply = await send(path, request, signal);
      const body = parseJson(reply.text);
      const fault = faultIn(reply, body);
      if (!fault) {
        lanes.widen();
        return { body };
      }
      const isCrowded = fault.status === 429 && lanes.queue.activeCount > 1;
      if (!isTransient(fault) || (retries === RETRIES && !isCrowded)) return { fault };
      if (fault.status === 429) lanes.halve();
      // The jitter keeps parallel re-runs from coming back together.
      const waitMs = fault.waitMs ?? FIRST_WAIT_MS * 2 ** retries * (1 - Math.random() / 4);
      if (waitMs > LONGEST_WAIT_MS) throw waitTooLong(endpoint, fault, waitMs);
      await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
      // Our own other requests may be why, so this one queues again and keeps its retries.
      if (isCrowded) return undefined;
    }
  }

  return async (path: string, request?: string, signal?: AbortSignal): Promise<ServerAnswer> => {
    for (;;) {
      const answer = await lanes.queue(sendInLane, path, request, signal);
      if (answer) return answer;
    }
  };
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function waitTooLong(endpoint: Endpoint, fault: Fault, waitMs: number): CulpritError {
  const problem = `${addressOf(endpoint.baseUrl)} asks for a wait of ${Math.ceil(waitMs / 1000)} s`;
  return new CulpritError('model', `${problem} (${quoteFault(fault, endpoint)}). Resume later.`);
}
