import type * as v from 'valibot';
import type { Change } from '../trace/change';
import type { ToolCall } from '../trace/conversation';
import type { Trace } from '../trace/model';
import type { Outcome, Reach } from '../reports/finding';

export type { Outcome };

export interface RerunOptions {
  /** The model call to send again. Rerunners of the whole run ignore it. */
  at: string;
  /** Differs between repeats of one Change. No verdict relies on it. */
  seed: number;
  /**
   * Calls before the first one that this Change touches may be answered from the recording.
   * An experiment and its controls pass the same one. Without it, every call is live.
   */
  liveFrom?: Change;
  /** A harmless change for each request that goes to the model. It makes no call live. */
  variation?: Change;
  /** Stop at a tool call instead of continuing from its recorded result. */
  firstReplyOnly?: boolean;
  signal?: AbortSignal;
}

export interface Rerun {
  /** What the judge reads. */
  output: string;
  /** False when a Change matched nothing, so that the run says nothing about it. */
  applied: boolean;
  /** The tool calls that a replayed call ended on. */
  toolCalls?: ToolCall[];
  /** It ended on a tool call whose result was never recorded, so it could not go on. */
  isUnfinished?: boolean;
  /** A reply stopped at the token limit, so the output can show the failure but not its absence. */
  isCutOff?: boolean;
  trace?: Trace;
  /** See `Experiment.gistOf`. */
  gist?: string[];
  /** From a runner file's own judge. */
  score?: number;
  tokens?: number;
  /** How this differed from the recorded run other than by the Change, as sentences. */
  approximations?: string[];
}

export interface Rerunner {
  reach: Reach;
  /** How many re-runs may be under way at once. */
  concurrency?: number;
  /** A `CulpritError` of kind `attempt` loses this one re-run; any other error stops the work. */
  rerun(change: Change, options: RerunOptions): Promise<Rerun>;
  close?(): Promise<void>;
}

export interface Judgement {
  outcome: Outcome;
  score?: number;
  reason?: string;
  /** An earlier call chose a tool call that the run had not made. */
  newChoice?: boolean;
}

export interface Judge {
  /** False when it can only tell that the output changed, never that it is right. */
  showsFixes: boolean;
  /** Set when judging costs nothing and cannot fail, so that no reply need be kept for it. */
  isFree?: boolean;
  /** Given the investigation's journal, by a judge that pays for its verdicts. */
  keepIn?(once: Once): void;
  /** The wrong claim or fault in the user's words, where they gave one. */
  claim?: string;
  /** Withdrawing this tool would satisfy the judge and explain nothing. */
  neededTool?: string;
  /** Undefined when the output cannot be judged. `rerun` is absent for the recorded output. */
  judge(output: string, signal?: AbortSignal, rerun?: Rerun): Promise<Judgement | undefined>;
  /** Tries a fallible judge on an output that cannot be right. Gives a warning if it is fooled. */
  vet?(signal?: AbortSignal): Promise<string | undefined>;
  close?(): Promise<void>;
}

/** An investigation's paid-for steps, saved as each one ends so that none is ever repeated. */
export interface Journal<Entry> {
  /** What earlier attempts at this investigation did, in order. */
  past: readonly Entry[];
  append(entry: Entry): void;
}

/** Paid work other than a re-run, such as a model's answer. */
export interface JournalStep {
  key: string;
  value: unknown;
  tokens: number;
  /** In US dollars, where the price is known. */
  cost?: number;
}

/** Does paid work other than a re-run, unless the journal has its result. */
export type Once = <Value>(
  key: string,
  schema: v.GenericSchema<unknown, Value>,
  work: () => Promise<{ value: Value; tokens: number }>,
) => Promise<Value>;
