import type { CallOptions, ParamsOf } from '../rpc';
import { validating } from '../schemas';
import type { Services, Session } from '../services';
import type { Jobs } from '../worker/client';
import type { Models, JobSubject } from '../worker/job';

/** One request from a webview. */
export interface Call extends Required<CallOptions> {
  services: Services;
  session: Session;
  subject: JobSubject;
}

/** Defines a request that needs VS Code. One that needs only the trace is a `query` of the worker. */
export const method = validating<Call>();

export const inWorker = <Name extends keyof Jobs>(
  { session, subject, signal, onProgress }: Call,
  name: Name,
  params: ParamsOf<Jobs[Name]>,
  models?: Models,
  buffers?: Record<string, string>,
) => session.worker.run(name, subject, params, { signal, onProgress, models, buffers });
