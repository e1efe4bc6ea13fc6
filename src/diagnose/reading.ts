import * as v from 'valibot';
import { CulpritError } from '../errors';
import type { ChatModel } from '../apis/port';
import { quoted } from '../apis/structured';
import { estimateTokens } from '../apis/tokens';
import { idSchema, spanNamed, type TraceReading } from './blame';
import { answerOf, taskOf } from './answer';
import { briefing, EVIDENCE_RULE, expectationText, type Case } from './briefing';
import type { DiagnosisSession } from './session';
import { viewTrace, type Page, type TraceView } from './view';
import { sliceOf } from './view/slice';

/** For a model that does not say how much it can take. */
export const DEFAULT_INPUT_TOKENS = 32_000;
/** Our own instructions, and the shape of the reply. */
export const INSTRUCTION_TOKENS = 1200;
/** Traces are dense with ids and JSON, which cost more tokens than prose of their length. */
const SAFE_SHARE = 0.75;
const SMALLEST_PAGE = 400;
const MOST_PAGES = 8;
const MOST_SUSPECTS = 10;
const NAMED_PER_PAGE = 4;
const LONGEST_FOCUS = 1500;

const SHORTLIST = `You debug AI agents. The trace of one run is too long to read at once, so you \
are given one part of it. Name at most ${NAMED_PER_PAGE} spans of this part that may have made the \
run fall short of its rubric, the likeliest first. They will be read again with those from the \
other parts. Name none if this part looks sound.

${EVIDENCE_RULE}`;

function roomFor(diagnosed: Case, inputTokens: number) {
  const room = inputTokens * SAFE_SHARE - INSTRUCTION_TOKENS - estimateTokens(briefing(diagnosed));
  const suspects = diagnosed.suspicions.slice(0, MOST_SUSPECTS).map(({ spanId }) => spanId);
  const { trace, output } = diagnosed;
  const focus = [expectationText(trace.expected ?? {}), answerOf(trace, output), taskOf(trace)]
    .map((text) => text.slice(0, LONGEST_FOCUS))
    .join('\n');
  return { pageTokens: Math.max(room, SMALLEST_PAGE), slice: sliceOf(trace, suspects), focus };
}

export function firstView(diagnosed: Case, inputTokens: number): TraceView {
  const { trace } = diagnosed;
  const room = roomFor(diagnosed, inputTokens);
  return viewTrace(trace, { ...room, spans: trace.spans, mostPages: MOST_PAGES });
}

/**
 * The trace as one prompt. When it takes several pages, the model shortlists spans from each, so
 * that the critic and decomposition still weigh all suspects against each other in one call.
 */
export async function prepareReading(
  diagnosed: Case,
  model: ChatModel,
  inputTokens: number,
  session: DiagnosisSession,
): Promise<TraceReading & { leftOut: string[] }> {
  const { trace } = diagnosed;
  const readingOf = (page: Page | undefined): TraceReading => {
    const text = `${briefing(diagnosed)}\n\nThe trace:\n${quoted('trace', page?.text ?? '')}`;
    return { trace, model, session, text, ids: page?.ids ?? [] };
  };
  const { pages, leftOut } = firstView(diagnosed, inputTokens);
  if (pages.length <= 1) return { ...readingOf(pages[0]), leftOut };

  const named: string[][] = [];
  for (const page of pages) named.push(await shortlist(readingOf(page)));
  const { slice: telling, ...room } = roomFor(diagnosed, inputTokens);
  const byRank = Array.from({ length: NAMED_PER_PAGE }, (_, rank) => named.map((ids) => ids[rank]));
  const slice = [...telling.slice(0, 1), ...byRank.flat(), ...telling.slice(1, 4)].filter(
    (id) => id !== undefined,
  );
  // A step is judged by what it was given and by what came of it, so its neighbours are shown too.
  const near = trace.spans.filter((_, at) =>
    trace.spans.slice(Math.max(0, at - 1), at + 2).some(({ id }) => slice.includes(id)),
  );
  // Whether a mistake was put right shows only in the rest of the run, so a glimpse of it is kept.
  const whole = viewTrace(trace, { ...room, spans: trace.spans, slice, mostPages: 1 });
  const [page] = (
    whole.isReadable ? whole : viewTrace(trace, { ...room, spans: near, slice, mostPages: 1 })
  ).pages;
  const among = whole.isReadable
    ? 'with only the likeliest spans shown at length'
    : `among ${page?.spans.length} of its ${trace.spans.length} spans`;
  const note = `The trace was read in ${pages.length} parts, and blame was decided ${among}.`;
  return { ...readingOf(page), leftOut: [...leftOut, note] };
}

async function shortlist({ trace, model, session, text, ids }: TraceReading): Promise<string[]> {
  try {
    const { node_ids } = await session.ask(model, {
      system: SHORTLIST,
      user: `${text}\n\nWhich spans of this part deserve a closer look?`,
      schema: v.object({ node_ids: v.array(idSchema(ids)) }),
      maxOutputTokens: 300,
    });
    return [...new Set(node_ids.flatMap((id) => spanNamed(trace, id)?.id ?? []))];
  } catch (error) {
    if (!(error instanceof CulpritError) || error.kind !== 'attempt') throw error;
    const part = `The spans from ${ids[0]} to ${ids.at(-1)}`;
    session.warnings.add(`${part} could not be read. ${error.message}`);
    return [];
  }
}
