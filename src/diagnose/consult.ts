import { messageOf } from '../errors';
import { RAISE_CONTEXT } from '../apis/fault';
import type { ChatModel } from '../apis/port';
import { estimateTokens } from '../apis/tokens';
import type { TraceReading } from './blame';
import { briefing, type Case } from './briefing';
import { sum } from './numbers';
import { firstView, INSTRUCTION_TOKENS, prepareReading } from './reading';
import type { DiagnosisSession } from './session';

export interface Analyst {
  model: ChatModel;
  /** The most that one prompt may take. */
  inputTokens: number;
}

const SMALLEST_INPUT = 2000;
const REPLY_TOKENS = 400;

/**
 * Lets several methods ask about one reading of the trace. Few servers say how much they can take,
 * so when one refuses or cuts a prompt, the trace is reduced further and the question asked again.
 */
export function consulter(
  diagnosed: Case,
  { model, inputTokens }: Analyst,
  session: DiagnosisSession,
  onLeftOut: (notes: string[]) => void,
) {
  const readings = new Map<number, ReturnType<typeof prepareReading>>();

  return async <Result>(ask: (reading: TraceReading) => Promise<Result>): Promise<Result> => {
    let refused: string | undefined;
    for (let limit = inputTokens; ; limit = Math.floor(limit / 2)) {
      const prepared = readings.get(limit) ?? prepareReading(diagnosed, model, limit, session);
      readings.set(limit, prepared);
      const isLastTry = limit / 2 < SMALLEST_INPUT;
      try {
        const reading = await prepared;
        if (reading.text === refused && !isLastTry) continue;
        refused = reading.text;
        const result = await ask(reading);
        onLeftOut(reading.leftOut);
        return result;
      } catch (error) {
        if (isLastTry || !messageOf(error).includes(RAISE_CONTEXT)) throw error;
      }
    }
  };
}

/** What asking this many questions about the trace will take, without asking any. */
export function estimateConsulting(diagnosed: Case, { inputTokens }: Analyst, questions: number) {
  const { pages, leftOut } = firstView(diagnosed, inputTokens);
  const overhead = INSTRUCTION_TOKENS + REPLY_TOKENS + estimateTokens(briefing(diagnosed));
  const costs = pages.map(({ text }) => overhead + estimateTokens(text));
  const shortlists = pages.length > 1 ? costs : [];
  const tokens = sum(shortlists) + questions * Math.max(0, ...costs);
  const calls = shortlists.length + questions;
  return { calls, tokens, replyTokens: calls * REPLY_TOKENS, leftOut };
}
