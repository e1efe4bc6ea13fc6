// The little that triage keeps of each run, so that its memory does not grow with the runs' bodies.
import { hashOf } from '../experiment/investigation';
import { type ReportedStep, reportStep } from '../reports/step';
import type { TriageRow } from '../reports/triage';
import type { Trace } from '../trace/model';
import { outcomeOf, type RunOutcome, type WrongStep, wrongStepsOf } from '../trace/steps';
import { successScoresOf } from '../trace/steps/outcome';
import { isStep, lastSubstantialCall } from '../trace/steps/step';
import { excerpt } from '../trace/words';
import { agentOf, featuresOf } from './features';
import { type Symptom, symptomOf } from './symptoms';

export interface Digest extends Omit<TriageRow, 'group'> {
  /** The outcome that the file itself gives, whatever a judge says. */
  recorded: TriageRow['outcome'];
  /** Equal for attempts at one task. */
  taskKey: string;
  /** Equal for runs that are probably of one agent. */
  agent: string;
  startMs?: number;
  features: string[];
  scores: { name: string; value: number }[];
  passesByScore: boolean;
  /** These two are set on a failed run. */
  symptom?: Symptom;
  step?: ReportedStep;
  /** The user's judge found the fault, so it is what judges re-runs. */
  isJudged?: boolean;
}

/** What the user's judge says of a run, and for a failed one, of which output. */
export interface Ruling {
  status: 'failed' | 'good';
  spanId?: string;
  reason: string;
}

const LONGEST_VALUE = 400;

export function digestOf(file: string, trace: Trace, ruling?: Ruling): Digest {
  const own = outcomeOf(trace);
  // A judge looks for one fault, so it cannot clear a run that the file calls failed.
  const isJudged = ruling?.status === 'failed';
  const outcome: RunOutcome = ruling && (isJudged || own.status === 'unknown') ? ruling : own;
  const isFailed = outcome.status === 'failed';
  const step = isFailed ? stepOf(trace, isJudged ? ruling.spanId : undefined) : undefined;
  const spanId =
    ruling?.spanId ?? step?.spanId ?? (isFailed ? lastSubstantialCall(trace.spans) : undefined)?.id;
  return {
    file,
    trace: trace.id,
    name: trace.name,
    outcome: outcome.status,
    isJudged,
    span_id: spanId ?? trace.spans.at(-1)?.id ?? '',
    reason: excerpt(step?.isFault ? step.sentence : outcome.reason, 200),
    recorded: own.status,
    task: trace.task?.id,
    taskKey: taskKeyOf(file, trace),
    agent: agentOf(trace),
    startMs: trace.spans[0]?.startMs,
    steps: trace.spans.filter(isStep).length,
    tokens: trace.tokens,
    features: featuresOf(trace),
    scores: successScoresOf(trace).map(({ name, value }) => ({ name, value })),
    passesByScore: !ruling && !isFailed && own.by === 'score',
    symptom: isFailed ? symptomOf(trace, step, isJudged) : undefined,
    step: step && shortened(reportStep(step)),
  };
}

const stepOf = (trace: Trace, at?: string): WrongStep | undefined =>
  wrongStepsOf(trace).find(({ spanId }) => at === undefined || spanId === at);

function shortened(step: ReportedStep): ReportedStep {
  const short = (value?: string) => value && excerpt(value, LONGEST_VALUE);
  return { ...step, expected: short(step.expected), actual: short(step.actual) };
}

/** Two suites may both have a task 0. With no task named, equal questions are one task. */
function taskKeyOf(file: string, { id, task, expected, spans }: Trace): string {
  if (task) return hashOf([task.id, expected?.actions, expected?.answer]);
  const messages = spans.findLast(({ call }) => call)?.call?.request.messages;
  const asked = messages?.flatMap(({ role, text }) => (role === 'user' ? text : []));
  // Runs whose questions were not recorded are not thereby one task.
  return hashOf(asked?.some(Boolean) ? asked : (!asked && spans[0]?.input) || [file, id]);
}
