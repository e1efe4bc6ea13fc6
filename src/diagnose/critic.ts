import * as v from 'valibot';
import { CulpritError } from '../errors';
import { SEVERITIES, type Opinion } from '../reports/diagnosis';
import { amountSchema, BLAME_RULES, blameEntries, checkBlames } from './blame';
import { wordSchema, type TraceReading } from './blame';
import { EVIDENCE_RULE } from './briefing';
import { severityOf } from './merge';

const SYSTEM = `You debug AI agents. You are given the trace of one run, as spans in the order \
that they ran, and the rubric that it was judged by. Find the spans that made it fall short.

${EVIDENCE_RULE}

First write a summary of at most three sentences: how the outcome differs from a good one, and, \
following that difference back, where it entered the run. Then list at most five culprits, each \
once, or none if nothing went wrong. The first is the decisive mistake.
${BLAME_RULES}
- severity: primary for the decisive mistake alone, contributing for one that let it through or \
did harm of its own, minor otherwise.
- confidence: from 0 to 1, how sure you are that this one is the decisive mistake.`;

/** Models asked for a fraction sometimes answer in per cent. */
const confidenceSchema = v.pipe(
  amountSchema,
  v.transform((value) => (value > 10 ? value / 100 : value)),
  v.maxValue(1),
);

const replySchema = ({ ids }: TraceReading) =>
  v.object({
    summary: v.nullish(v.string(), ''),
    culprits: v.array(
      v.object({
        ...blameEntries(ids),
        severity: v.fallback(v.nullable(v.pipe(wordSchema, v.picklist(SEVERITIES))), null),
        confidence: confidenceSchema,
      }),
    ),
  });

/** One call, in which a model reads the whole trace and ranks the spans at fault. */
export async function askCritic(reading: TraceReading) {
  const reply = await reading.session.ask(reading.model, {
    system: SYSTEM,
    user: `${reading.text}\n\nWhich spans made this run fall short of the rubric?`,
    schema: replySchema(reading),
    maxOutputTokens: 1500,
  });
  const blames = checkBlames(reply.culprits, 'critic', reading);
  if (blames.length === 0 && reply.culprits.length > 0) {
    throw new CulpritError('attempt', 'It named no real span. Try a more capable model.');
  }
  if (blames.length > 0 && blames.every(({ confidence }) => confidence === 0)) {
    reading.session.warnings.add(
      'The critic named spans, but had no confidence in any. Try a more capable model.',
    );
  }
  // A span named twice must not count as two methods agreeing.
  const opinions = new Map<string, Opinion>();
  const strongestFirst = blames.toSorted((a, b) => b.confidence - a.confidence);
  for (const { span, ...blame } of strongestFirst) {
    if (opinions.has(span.id) || blame.confidence === 0) continue;
    const severity = blame.severity ?? severityOf(blame.confidence);
    opinions.set(span.id, { method: 'critic', ...blame, severity });
  }
  return { summary: reply.summary, opinions: [...opinions.values()] };
}
