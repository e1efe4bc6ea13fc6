import type { Case } from '../../diagnose/briefing';
import { CulpritError } from '../../errors';
import type { DiagnosisEvent, DiagnosisMethod } from '../../reports/diagnosis';
import { METHOD_CHOICES, PLACEHOLDERS } from '../../reports/diagnosis';
import type { Score, Trace } from '../../trace/model';
import { excerpt } from '../../trace/words';
import { choiceOption, countOption, option, safe, switchOption, textOption } from '../operation';
import type { InputOf } from '../operation';
import { type Host, rerunInput, toolsOption, traceInput } from '../options';
import { JUDGES, RERUNNERS } from '../../experiment/choices';
import * as v from 'valibot';
import { scoresOfRun } from '../../trace/steps/outcome';

const { agent, runner } = RERUNNERS;
const { rubric, module, patterns } = JUDGES;

export const diagnoseInput = {
  ...traceInput,
  method: safe(choiceOption(METHOD_CHOICES, 'how to look (default: all)')),
  /** Default: the judge's rubric, or what the trace's own scores say. */
  rubric: safe(textOption('FILE|-|TEXT', 'what a good run does'), 'as text'),
  score: safe(
    option(v.number(), {
      value: 'X',
      help: "how the run scored (default: the trace's score, or the judge's)",
    }),
  ),
  scoreRange: safe(
    option(v.pipe(v.strictTuple([v.number(), v.number()]), v.readonly()), {
      value: 'LO,HI',
      help: 'the worst and the best score (default: 0,1)',
    }),
  ),
  rerunner: option(v.variant('type', [agent, runner]), {
    help: 'what ablation re-runs',
    kinds: ['agent', 'runner'],
  }),
  /** Default: a runner file's `judge(trace)`, or a model with the rubric. */
  judge: option(v.variant('type', [rubric, module, patterns]), {
    help: 'what scores a run',
    kinds: ['rubric', 'module', 'patterns'],
  }),
  ablationBudget: safe(countOption('the most spans to ablate, likeliest first')),
  ablationPlaceholder: choiceOption(PLACEHOLDERS, 'what replaces an output (default: null)'),
  candidates: safe(
    option(v.array(v.string()), {
      value: 'A,B',
      help: 'the ids of the spans that may be ablated',
    }),
  ),
  deterministic: rerunInput.deterministic,
  tools: toolsOption,
  maxInputTokens: countOption('the most that one prompt to the critic may take'),
  resume: safe(switchOption('go on from the latest diagnosis with these settings')),
};

export type DiagnoseOptions = Omit<InputOf<typeof diagnoseInput>, 'file'> & Host<DiagnosisEvent>;

/** How the run was judged, as far as that is known without asking a judge. */
type Standard = Pick<Case, 'rubric' | 'remarks' | 'score' | 'scoreSource' | 'scoreRange'>;

export function methodsOf({ method = 'all', rerunner }: DiagnoseOptions): DiagnosisMethod[] {
  if (method === 'all')
    return ['critic', 'decomposition', ...(rerunner ? ['ablation' as const] : [])];
  if (method === 'ablation' && !rerunner) {
    throw new CulpritError(
      'usage',
      'Ablation re-runs the agent. Give a runner file or its command.',
      { options: ['runner', 'agent'] },
    );
  }
  return [method];
}

/** The options, filled in from the trace's own scores. With no options, a form's first values. */
export function standardFor(trace: Trace, options: DiagnoseOptions = {}): Standard {
  const { judge, scoreRange = [0, 1] } = options;
  const [lowest, highest] = scoreRange;
  if (!(Number.isFinite(highest - lowest) && lowest < highest)) {
    throw new CulpritError('usage', 'The score range needs two numbers, the lower first: 0,10.');
  }
  const fits = (value: number) => value >= lowest && value <= highest;
  if (options.score !== undefined && !fits(options.score)) {
    const problem = `The score ${options.score} is outside ${lowest} to ${highest}.`;
    throw new CulpritError('usage', `${problem} Set the score range.`, { options: ['scoreRange'] });
  }
  const recorded = scoresOfRun(trace);
  const [worst] = recorded.filter(({ value }) => fits(value)).sort((a, b) => a.value - b.value);
  const given = options.rubric?.trim() || (judge?.type === 'rubric' && judge.rubric.trim());
  const source = worst ? 'trace' : null;
  return {
    rubric: given || rubricFrom(trace, recorded),
    remarks: recorded.flatMap(({ comment }) => comment ?? []),
    score: options.score ?? worst?.value,
    scoreSource: options.score === undefined ? source : 'given',
    scoreRange,
  };
}

function rubricFrom({ expected }: Trace, scores: Score[]): string | undefined {
  const lines = scores.map(({ name }) => `The run does well on ${JSON.stringify(excerpt(name))}.`);
  if (expected?.answer !== undefined) lines.push('Its answer agrees with the correct one.');
  else if (expected) lines.push('It does and says what was expected.');
  return lines.join('\n') || undefined;
}
