// The webview's end of the protocol.
import type {
  Failure,
  HostMessage,
  Method,
  Notice,
  Packed,
  Params,
  Progress,
  Result,
  WebviewMessage,
} from '../src/editor/protocol';

export const vscode = acquireVsCodeApi();

class RequestError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof RequestError) return error.failure;
  return { message: error instanceof Error ? error.message : String(error) };
}

export interface RequestOptions<M extends Method> {
  signal?: AbortSignal;
  onProgress?(value: Progress<M>): void;
}

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
  onProgress?(value: unknown): void;
}

const waiting = new Map<number, Waiting>();
// Late answers to a page that was reloaded must match nothing on this one.
let lastId = Date.now();

export const post = (message: WebviewMessage) => vscode.postMessage(message);

export function request<M extends Method>(
  method: M,
  params: Params<M>,
  options: RequestOptions<M> = {},
): Promise<Result<M>> {
  const id = ++lastId;
  const cancel = () => waiting.has(id) && post({ type: 'cancel', id });
  options.signal?.addEventListener('abort', cancel, { once: true });
  return new Promise<Result<M>>((resolve, reject) => {
    waiting.set(id, { ...options, resolve, reject });
    post({ type: 'request', id, method, params });
  }).finally(() => waiting.delete(id));
}

export function unpack<Value>(bytes: Packed<Value>): Value {
  return JSON.parse(new TextDecoder().decode(bytes));
}

export function listen(onNotice: (notice: Notice) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
    if (data.type === 'result') waiting.get(data.id)?.resolve(data.value);
    else if (data.type === 'failure') waiting.get(data.id)?.reject(new RequestError(data.failure));
    else if (data.type === 'progress') waiting.get(data.id)?.onProgress?.(data.value);
    else onNotice(data);
  });
}
