// The shapes in which the webview sees a trace: its structure first, and bodies on demand.
import type { LoggedAction } from '../trace/action-log';
import type { AlignedPair } from '../trace/alignment';
import type { Attachment, Message } from '../trace/conversation';
import type { Differences } from '../trace/differences';
import type { LoopFrame } from '../trace/frames';
import type { Edge, Score, Span } from '../trace/model';
import type { Piece } from '../trace/piece';
import type { RunOutcome } from '../trace/steps';

export type { Differences, Wording } from '../trace/differences';

/** JSON as UTF-8, which crosses the extension host without being parsed there. */
export type Packed<Value> = Uint8Array & { readonly holds?: Value };

export interface SpanSummary extends Pick<Span, 'id' | 'parentId' | 'name' | 'kind' | 'status'> {
  /** Set where `name` says what a model call did. `by` is then who made it, if the file says. */
  isNamedForDeed?: boolean;
  by?: string;
  /** One line of the user's words, where the span answers new ones. */
  asked?: string;
  /** One line of its error, reply or output. */
  preview: string;
  /** From the start of the run. */
  startMs?: number;
  durationMs?: number;
  tokens?: number;
  score?: number;
}

export interface RunSummary {
  id: string;
  name: string;
  /** How the run began: the user's first words. */
  preview: string;
  spans: number;
  errors: number;
  tokens: number;
  score?: Score;
  outcome: RunOutcome['status'];
  /** The id of its task, where the file gives one. */
  task?: string;
}

/** Where a failed run most likely went wrong. */
export interface WrongStepView {
  span: string;
  reason: string;
  /** Whether the file shows that it is wrong. Otherwise it is a guess. */
  isCertain: boolean;
  /** Something was left undone, so the span's own words may be blameless. */
  isOmission: boolean;
  /** What was expected there, and then what was done. Two calls of one tool have `differences`. */
  departure?: { sides: { tool?: string; words: string }[]; differences?: Differences };
}

export interface Outline {
  format: string;
  warnings: string[];
  /** Every run in the file, in its order. */
  runs: RunSummary[];
  run: RunSummary;
  spans: SpanSummary[];
  /** Data and control edges. Nesting is in `parentId`. */
  edges: Edge[];
  frames: LoopFrame[];
  durationMs?: number;
  /** What the trace says was run to record it. It is someone else's word. */
  command?: string;
  /** A recording whose command is still running, or was cut off. */
  isUnfinished: boolean;
  isConversation: boolean;
  wrongStep?: WrongStepView;
}

/** A stretch of text, and the smallest piece of context that it is. */
export interface Segment {
  text: string;
  piece?: Pick<Piece, 'id' | 'spanId'> & { score: number };
}

export interface RichText {
  segments: Segment[];
  isJson: boolean;
  /** How many characters at the end were left out. */
  omitted: number;
}

export interface MessageView extends Pick<Message, 'role' | 'name'> {
  body: RichText;
  reasoning?: RichText;
  toolCalls: { name: string; arguments: RichText }[];
  attachments: Attachment[];
  /** The other steps that produced it or parts of it. */
  from?: string[];
}

/** What one span adds to the conversation. */
export interface ConversationEntry {
  span: string;
  given: MessageView[];
  reply?: MessageView;
  /** Unset where the call that chose the step has shown it. */
  input?: RichText;
  outputs: RichText[];
  error?: string;
}

export interface CallView {
  messages: MessageView[];
  /** How many of the messages an earlier call had already seen or written. */
  earlier: number;
  reply?: MessageView;
  tools: { name: string; description?: string; definition: RichText }[];
}

export interface SpanDetail {
  id: string;
  /** Label and value: model, time, tokens, scores. */
  facts: [string, string][];
  error?: string;
  stackTrace?: string;
  call?: CallView;
  input?: RichText;
  output?: RichText;
  /** What a judge reads of it. */
  outputText: string;
  documents: { title: string; score?: number; body: RichText }[];
}

/** A piece of a step's context. Rows come in order, each before its parts. */
export interface PieceRow extends Pick<Piece, 'id' | 'kind' | 'label' | 'text'> {
  depth: number;
  /** The smallest pieces that it covers, counted from the step's first. */
  from: number;
  to: number;
}

export interface ComparedAction extends Pick<
  LoggedAction,
  'kind' | 'spanId' | 'name' | 'error' | 'talk'
> {
  /** Its arguments, or its words. */
  line: string;
  /** How many messages before `talk` are left out. */
  earlierTalk: number;
}

export interface ComparedPair extends Pick<AlignedPair, 'difference'> {
  sides: [ComparedAction | undefined, ComparedAction | undefined];
  fields?: Differences;
  /** Whether `fields` are of the results, since the arguments are equal. */
  isResult: boolean;
}

/** The run on show, and then the other. */
export interface Comparison {
  /** `file` is set where they come from different files. */
  runs: (RunSummary & { file?: string })[];
  pairs: ComparedPair[];
  /** The index of the first difference that matters, or -1. */
  first: number;
}
