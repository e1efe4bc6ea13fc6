// Requests with progress, errors and cancellation between two threads. Either side may ask.
import { CulpritError, type ErrorKind, messageOf } from '../errors';

export interface CallOptions {
  signal: AbortSignal;
  onProgress?: (value: unknown) => void;
}

interface Fault {
  kind?: ErrorKind;
  message: string;
  line?: number;
  stack?: string;
}

type Envelope<Job> =
  | { type: 'call'; id: number; job: Job }
  | { type: 'cancel'; id: number }
  | { type: 'progress' | 'result'; id: number; value: unknown }
  | { type: 'fault'; id: number; fault: Fault };

interface Port<Job> {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (message: Envelope<Job>) => void): unknown;
}

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
  onProgress?: (value: unknown) => void;
}

export interface Peer<Job> {
  call<Result>(job: Job, options: CallOptions): Promise<Result>;
  /** The other side is gone, so nothing that waits for it will be answered. */
  abandon(error: Error): void;
}

export function createPeer<Outgoing, Incoming>(
  port: Port<Incoming>,
  serve: (job: Incoming, options: Required<CallOptions>) => Promise<unknown>,
): Peer<Outgoing> {
  const waiting = new Map<number, Waiting>();
  const serving = new Map<number, AbortController>();
  const send = (envelope: Envelope<Outgoing>) => port.postMessage(envelope);
  let lastId = 0;

  async function answer(id: number, job: Incoming) {
    const controller = new AbortController();
    const onProgress = (value: unknown) => send({ type: 'progress', id, value });
    serving.set(id, controller);
    try {
      const value = await serve(job, { signal: controller.signal, onProgress });
      send({ type: 'result', id, value });
    } catch (error) {
      send({ type: 'fault', id, fault: faultOf(error) });
    } finally {
      serving.delete(id);
    }
  }

  port.on('message', (envelope) => {
    const { id } = envelope;
    if (envelope.type === 'call') void answer(id, envelope.job);
    else if (envelope.type === 'cancel') serving.get(id)?.abort();
    else if (envelope.type === 'fault') waiting.get(id)?.reject(errorOf(envelope.fault));
    else if (envelope.type === 'result') waiting.get(id)?.resolve(envelope.value);
    else waiting.get(id)?.onProgress?.(envelope.value);
  });

  return {
    call<Result>(job: Outgoing, { signal, onProgress }: CallOptions) {
      const id = ++lastId;
      const cancel = () => send({ type: 'cancel', id });
      return new Promise<Result>((resolve, reject) => {
        signal.throwIfAborted();
        waiting.set(id, { resolve, reject, onProgress });
        signal.addEventListener('abort', cancel);
        send({ type: 'call', id, job });
      }).finally(() => {
        waiting.delete(id);
        signal.removeEventListener('abort', cancel);
      });
    },
    abandon(error) {
      for (const call of waiting.values()) call.reject(error);
      for (const controller of serving.values()) controller.abort();
    },
  };
}

function faultOf(error: unknown): Fault {
  const message = messageOf(error);
  if (error instanceof CulpritError) return { kind: error.kind, message, line: error.line };
  return { message, stack: error instanceof Error ? error.stack : undefined };
}

function errorOf({ kind, message, line, stack }: Fault): Error {
  if (kind) return new CulpritError(kind, message, { line });
  return Object.assign(new Error(message), { stack });
}
