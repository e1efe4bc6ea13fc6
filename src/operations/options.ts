// What several operations take.
import * as v from 'valibot';
import type { ChatModel, Endpoint } from '../apis/port';
import { JUDGES, type JudgeFunction, type RerunFunction, RERUNNERS } from '../experiment/choices';
import type { Allowance } from '../experiment/investigation';
import { isObject, type JsonObject } from '../trace/json';
import type { TraceFile } from '../trace/model';
import type { OpenedTrace } from './open';
import { callback, countOption, option, safe, switchOption } from './operation';

export type { JudgeChoice, RerunnerChoice } from '../experiment/choices';

/** What the front end supplies. None of it may come from a trace, a page or a tool call. */
export interface Host<Event = never> {
  /** Where the agent's source is, and where its command runs. Default: the current folder. */
  workspace?: string;
  /** Default: `.culprit` in the current folder. */
  runDir?: string;
  /** The agent's own model. */
  endpoint?: Endpoint;
  /** The critic and judge. Default: `endpoint`. */
  analysis?: Endpoint | ChatModel;
  /** Weighs by meaning through this endpoint, instead of by shared words. */
  embeddings?: Endpoint;
  signal?: AbortSignal;
  onEvent?: (event: Event) => void;
  /** Asked before a command or module that only a saved file names is run. */
  consent?: (plan: { needsConsent: string[] }) => boolean | Promise<boolean>;
  /** Makes a command or module of the user's own saved run need consent too. */
  alwaysAsk?: boolean;
  /** How many more re-runs and analysis requests are allowed, in all investigations together. */
  allowance?: Allowance;
  /** Unsaved text that stands in for files, by absolute path or by path in the workspace. */
  buffers?: Record<string, string>;
  /**
   * Every file created, changed or deleted since this process's last look-up in the workspace.
   * With it, even empty, the rest of the index is trusted. Without it, each file's time is checked.
   */
  changedFiles?: string[];
  /** For a front end that holds traces already. Default: read the file. */
  open?: (file: string, trace?: string) => Promise<OpenedTrace>;
  read?: (file: string) => Promise<TraceFile>;
}

export type CommonOptions = Omit<Host, 'onEvent'> & { trace?: string };

export const traceInput = {
  file: v.string(),
  /** The id of one run in a file of many. */
  trace: v.optional(v.string()),
};

/** In place of `file`, for an operation that takes many files and folders. See `filesUnder`. */
export const pathsInput = { paths: v.pipe(v.array(v.string()), v.readonly()) };

/** A function where a program may pass one, with errors that name the choice's own field. */
const orFunction =
  <Signature>() =>
  <Schema extends v.GenericSchema>(schema: Schema) =>
    v.lazy((given) => (typeof given === 'function' ? callback<Signature>() : schema));

export const rerunnerSchema = v.variant('type', Object.values(RERUNNERS));
export const judgeSchema = v.variant('type', Object.values(JUDGES));

export const rerunInput = {
  rerunner: option(orFunction<RerunFunction>()(rerunnerSchema), { help: 'how to re-run' }),
  judge: option(orFunction<JudgeFunction>()(judgeSchema), { help: 'what tells right from wrong' }),
  deterministic: safe(switchOption('declare that the same input always gives the same outcome')),
};

/** Tool definitions in any API's shape. */
export const toolsSchema = v.array(v.custom<JsonObject>(isObject, 'Expected a tool definition'));

export const toolsOption = safe(
  option(toolsSchema, {
    value: 'FILE',
    help: 'definitions of the tools, for a trace that lacks them',
  }),
);

export const budgetOption = (usual: number) =>
  safe(countOption(`the most re-runs (default: ${usual})`));
