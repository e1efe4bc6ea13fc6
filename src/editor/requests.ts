import path from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { CulpritError, messageOf } from '../errors';
import { HANDLERS } from './methods';
import type { Call } from './methods/call';
import {
  type Failure,
  type Method,
  METHODS,
  type Params,
  type Reply,
  type Request,
} from './protocol';
import type { Services, Session } from './services';

const isMethod = (name: string): name is Method => Object.hasOwn(METHODS, name);

function handle<M extends Method>(method: M, params: Params<M>, call: Call) {
  return HANDLERS[method](params, call);
}

/** Validates each of a webview's requests, and answers it exactly once. */
export function serveRequests(services: Services, session: Session, post: (reply: Reply) => void) {
  const running = new Map<number, { controller: AbortController; done: Promise<void> }>();

  async function answer(id: number, method: string, params: unknown, signal: AbortSignal) {
    const onProgress = (value: unknown) => post({ type: 'progress', id, value });
    try {
      if (!isMethod(method)) throw new Error(`There is no method named ${method}.`);
      const valid = v.parse(METHODS[method].params, params);
      const value = await handle(method, valid, { services, session, signal, onProgress });
      post({ type: 'result', id, value });
    } catch (error) {
      const failure = failureOf(error, signal, services.log);
      const { fsPath } = session.uri;
      const message = failure.message
        .replaceAll(fsPath, () => path.basename(fsPath))
        .replaceAll(session.workspace.fsPath + path.sep, '');
      post({ type: 'failure', id, failure: { ...failure, message } });
    }
  }

  return {
    receive(request: Request): void {
      const { id } = request;
      if (request.type === 'cancel') return running.get(id)?.controller.abort();
      const controller = new AbortController();
      const answered = answer(id, request.method, request.params, controller.signal);
      running.set(id, { controller, done: answered.then(() => void running.delete(id)) });
    },
    async cancelAll(): Promise<void> {
      const calls = [...running.values()];
      for (const { controller } of calls) controller.abort();
      await Promise.all(calls.map(({ done }) => done));
    },
  };
}

function failureOf(error: unknown, signal: AbortSignal, log: vscode.LogOutputChannel): Failure {
  if (signal.aborted || error instanceof vscode.CancellationError) {
    return { message: 'Cancelled.', cancelled: true };
  }
  if (error instanceof CulpritError) {
    log.warn(error.message);
    return { message: error.message, line: error.line };
  }
  log.error(error instanceof Error ? error : String(error));
  return { message: `Culprit failed: ${messageOf(error)} "Culprit: Show Log" has the details.` };
}
