// What a worker is sent, and what its handlers are given.
import type * as v from 'valibot';
import type { ChatModel, Endpoint } from '../../apis/port';
import type { OpenedTrace } from '../../operations/open';
import type { Host } from '../../operations/options';
import type { SourceOptions } from '../../operations/source';
import type { OpenedPaths } from '../../operations/triage/reopen';
import type { TraceFile } from '../../trace/model';
import type { CallOptions } from '../rpc';
import { validating } from '../schemas';

/** One run of a trace file, and the folder that holds its agent and its saved runs. */
export interface JobSubject {
  traceFile: string;
  /** Default: the first run. */
  traceId?: string;
  workspace: string;
  /** The file is read again when this changes. Default: when its time or size does. */
  version?: number;
  /** The folder that the run is shown among. */
  folder?: string;
}

export interface Models {
  endpoint?: Endpoint;
  analysis?: Endpoint | ChatModel;
  embeddings?: Endpoint;
}

export interface Job extends Pick<SourceOptions, 'buffers' | 'changedFiles'> {
  params: unknown;
  subject: JobSubject;
  models?: Models;
  hostModel?: Omit<ChatModel, 'complete'> & { id: number };
  gateway?: string;
}

export interface JobContext extends Required<Pick<CallOptions, 'onProgress'>> {
  subject: JobSubject;
  /** Ready to hand to an operation. */
  options: Models & SourceOptions & { workspace: string; runDir: string } & Pick<Host, 'read'>;
  read(this: void): Promise<TraceFile>;
  open(this: void): Promise<OpenedTrace>;
  /** Every run under `traceFile`, which may then be a folder. */
  openAll(this: void): Promise<OpenedPaths>;
}

/** What a tab shows: the run that its request names, or else the overview of them all. */
export const openShown = ({ subject, open, openAll }: JobContext) =>
  subject.traceId === undefined ? openAll() : open();

type Opened = JobContext & { opened: OpenedTrace };

/** Defines a job that needs its run opened. */
export const job =
  <Params, Result>(handle: (params: Params, context: Opened) => Result | Promise<Result>) =>
  async (params: Params, context: JobContext) =>
    handle(params, { ...context, opened: await context.open() });

/** Defines a job that the webview may call, and so one that validates its parameters. */
export const query = <Entries extends v.ObjectEntries, Result>(
  entries: Entries,
  handle: (
    params: v.InferOutput<v.ObjectSchema<Entries, undefined>>,
    context: Opened,
  ) => Result | Promise<Result>,
) => job(validating<Opened>()(entries, handle));
