import * as v from 'valibot';
import type { ChatModel } from '../apis/port';
import type { Rerun } from '../experiment/ports';
import { asText } from '../trace/json';
import type { Trace } from '../trace/model';
import { taskOf } from './answer';
import { wordSchema } from './blame';
import { evidence, EVIDENCE_RULE, standardOf, type Case } from './briefing';
import { tidy } from './numbers';
import type { DiagnosisSession } from './session';

/** Worst first. Models keep to named grades better than to numbers. */
const GRADES = ['fails', 'mostly_fails', 'half', 'mostly_meets', 'meets'] as const;
const ANSWER_TOKENS = 1500;
const STEPS_TOKENS = 400;

const SYSTEM = `You grade the answer of an AI agent against a rubric.

${EVIDENCE_RULE}

Give your reason in one sentence, and then one grade for how much of the rubric the answer meets: \
${GRADES.join(', ')}. An empty answer or a refusal fails, unless the rubric asks for one.`;

/** A model's score for an answer. The same answer is graded once, so grading adds no noise. */
export async function gradeByRubric(
  diagnosed: Case,
  run: Pick<Rerun, 'output' | 'gist'>,
  model: ChatModel,
  session: DiagnosisSession,
): Promise<number> {
  const steps = run.gist?.join('\n');
  const parts = [
    ...standardOf(diagnosed),
    `What the agent was asked:\n${evidence('task', taskOf(diagnosed.trace))}`,
    steps && `The tools that it called:\n${evidence('tools', steps, STEPS_TOKENS)}`,
    `The answer to grade:\n${evidence('answer', run.output.trim(), ANSWER_TOKENS)}`,
  ];
  const { grade } = await session.ask(model, {
    system: SYSTEM,
    user: parts.filter(Boolean).join('\n\n'),
    schema: v.object({
      reason: v.fallback(v.string(), ''),
      grade: v.pipe(wordSchema, v.picklist(GRADES)),
    }),
    maxOutputTokens: 300,
  });
  const [lowest, highest] = diagnosed.scoreRange;
  return tidy(lowest + ((highest - lowest) * GRADES.indexOf(grade)) / (GRADES.length - 1));
}

/** All that a grade needs of a run's trace. */
export function toolCallsIn({ spans }: Trace): string[] {
  const tools = spans.filter(({ kind }) => kind === 'tool');
  return tools.map((span) => `${span.toolName ?? span.name}(${asText(span.input)})`);
}
