import type { CallOptions } from '../peer';
import type { Method, Params, Result } from '../protocol';
import type { Services, Session } from '../services';
import type { Jobs, Models } from '../worker/jobs';

/** One request from a webview. */
export interface Call extends Required<CallOptions> {
  services: Services;
  session: Session;
}

export type Handler<M extends Method> = (
  params: Params<M>,
  call: Call,
) => Result<M> | Promise<Result<M>>;

/** Without `models`, the job has no way to send anything. */
export function inWorker<Name extends keyof Jobs>(
  { session, signal, onProgress }: Call,
  name: Name,
  params: Jobs[Name]['params'],
  models?: Models,
): Promise<Jobs[Name]['result']> {
  return session.worker.run(name, params, { signal, onProgress, models });
}
