// Each open trace has a worker, and one more holds the index of the workspace's source.
import { Worker } from 'node:worker_threads';
import type { ChatModel, CompletionOptions } from '../../apis/port';
import { CulpritError, messageOf } from '../../errors';
import type { ModelRequest } from '../../trace/conversation';
import { openGateway } from '../gateway';
import { type CallOptions, createRpc, type ParamsOf, type ResultOf } from '../rpc';
import type { Job, Models, JobSubject } from './job';
import type { JOBS } from './methods';

export type Jobs = typeof JOBS;
export type JobOptions = CallOptions & Pick<Job, 'buffers' | 'changedFiles'> & { models?: Models };
export type WorkerClient = ReturnType<typeof createWorker>;

/** The thread starts with the first job, and again with the next job if it dies. */
export function createWorker(script: string) {
  /** VS Code's own models cannot be sent to a thread, so the thread calls back for them. */
  const hostModels = new Map<number, ChatModel>();
  let lastId = 0;
  let thread: ReturnType<typeof start> | undefined;

  function start() {
    const worker = new Worker(script);
    const rpc = createRpc(
      (message) => worker.postMessage(message),
      (_, [id, request, options]: [number, ModelRequest, CompletionOptions], { signal }) =>
        hostModels.get(id)?.complete(request, { ...options, signal }),
    );
    function end(cause: string) {
      if (thread?.worker === worker) thread = undefined;
      rpc.close(new CulpritError('input', `Culprit's worker thread ended: ${cause}. Try again.`));
    }
    worker.on('message', rpc.receive);
    worker.on('error', (error) => end(messageOf(error)));
    worker.on('exit', () => end('it was stopped'));
    return { worker, rpc };
  }

  return {
    /** Without `models`, the job has no way to send anything. */
    async run<Name extends keyof Jobs>(
      this: void,
      name: Name,
      { traceFile, traceId, workspace, version, folder }: JobSubject,
      params: ParamsOf<Jobs[Name]>,
      { models, buffers, changedFiles, ...options }: JobOptions = {},
    ): Promise<ResultOf<Jobs[Name]>> {
      const id = ++lastId;
      const subject = { traceFile, traceId, workspace, version, folder };
      const gateway = models && (await openGateway());
      const job: Job = { params, subject, models, gateway, buffers, changedFiles };
      if (models?.analysis && 'complete' in models.analysis) {
        const { description, maxInputTokens } = models.analysis;
        hostModels.set(id, models.analysis);
        job.models = { ...models, analysis: undefined };
        job.hostModel = { id, description, maxInputTokens };
      }
      try {
        return await (thread ??= start()).rpc.call(name, job, options);
      } finally {
        hostModels.delete(id);
      }
    },
    dispose: async () => {
      await thread?.worker.terminate();
    },
  };
}
