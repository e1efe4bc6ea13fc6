import type { AblationSettings } from '../../diagnose/ablation/settings';
import type { Case } from '../../diagnose/briefing';
import type { Analyst } from '../../diagnose/consult';
import { DEFAULT_INPUT_TOKENS } from '../../diagnose/reading';
import { rankBySignals } from '../../diagnose/signals';
import { CulpritError } from '../../errors';
import type { DiagnosisMethod } from '../../reports/diagnosis';
import { silenceOf } from '../../experiment/rerunners/agent/recording';
import { finalOutput } from '../../experiment/rerunners/runner-file/final-output';
import { requireSpan } from '../../trace/lookup';
import type { Trace } from '../../trace/model';
import { methodsOf, standardFor, type DiagnoseOptions } from './options';
import { traitsOf } from '../../experiment/rerunners/traits';
import { idealOf } from '../../trace/steps/matching';

/** Everything that can be settled, or refused, before anything is sent or run. */
export interface DiagnosisSetup {
  diagnosed: Case;
  methods: DiagnosisMethod[];
  /** What scores a run. Null when nothing has to be scored. */
  scorer: 'runner' | 'module' | 'patterns' | 'model' | null;
  analyst?: Analyst;
  ablation?: AblationSettings;
  warnings: string[];
}

export const asksModel = (method: DiagnosisMethod) =>
  method === 'critic' || method === 'decomposition';

const NO_RUBRIC =
  'Say what a good run does in a rubric, since the trace records no score or ideal ' +
  'answer. The signals method needs no rubric.';

export async function setUp(trace: Trace, options: DiagnoseOptions): Promise<DiagnosisSetup> {
  const standard = standardFor(trace, options);
  const warnings: string[] = [];
  let methods = methodsOf(options);
  const ablation = methods.includes('ablation') ? settingsFor(trace, options, warnings) : undefined;
  const needsScore = ablation || (standard.score === undefined && methods.some(asksModel));
  const scorer = needsScore ? scorerFor(options, ablation !== undefined) : null;
  let analyst: Analyst | undefined;
  try {
    if (scorer === 'model' || methods.some(asksModel)) {
      if (standard.rubric === undefined)
        throw new CulpritError('usage', NO_RUBRIC, { options: ['rubric'] });
      analyst = await analystFor(trace, options);
    }
  } catch (error) {
    if (!(error instanceof CulpritError) || !ablation || scorer === 'model') throw error;
    warnings.push(`The critic and decomposition were skipped. ${error.message}`);
    methods = ['ablation'];
  }
  const diagnosed = {
    trace,
    method: options.method ?? 'all',
    ...standard,
    output: finalOutput(trace).trimEnd(),
    suspicions: rankBySignals(trace),
  };
  return { diagnosed, methods, scorer, analyst, ablation, warnings };
}

function scorerFor(
  { judge, rerunner }: DiagnoseOptions,
  ablates: boolean,
): DiagnosisSetup['scorer'] {
  if (judge?.type === 'patterns' && judge.goodIf === undefined) {
    throw new CulpritError(
      'usage',
      'A score needs a sign of a right answer. Give a pattern for it.',
      { options: ['goodIf'] },
    );
  }
  if (judge) return judge.type === 'rubric' ? 'model' : judge.type;
  return ablates && rerunner && !traitsOf(rerunner).isCommand ? 'runner' : 'model';
}

export const recordedModelOf = ({ spans }: Trace) =>
  spans.findLast(({ call }) => call?.request.model)?.call?.request.model;

async function analystFor(trace: Trace, options: DiagnoseOptions): Promise<Analyst> {
  const { analysisModelOf } = await import('../models');
  const model = analysisModelOf(options, recordedModelOf(trace));
  const usual = Math.min(model.maxInputTokens ?? Infinity, DEFAULT_INPUT_TOKENS);
  return { model, inputTokens: options.maxInputTokens ?? usual };
}

function settingsFor(trace: Trace, options: DiagnoseOptions, warnings: string[]): AblationSettings {
  const { ablationBudget: budget, rerunner } = options;
  const isAgent = rerunner && traitsOf(rerunner).isCommand;
  if (isAgent) warnings.push(...silenceOf(trace));
  // The proxy can force only what a model reads or writes.
  const forcible = trace.spans.filter(({ kind }) => !isAgent || !['agent', 'other'].includes(kind));
  const named = options.candidates && [...new Set(options.candidates)];
  const candidates = named?.map((id) => requireSpan(trace, id)) ?? forcible;
  if (candidates.length === 0) throw new CulpritError('usage', 'There is no span to ablate.');

  let placeholder = options.ablationPlaceholder ?? 'null';
  if (placeholder === 'ideal' && idealOf(trace.expected) === undefined) {
    warnings.push('The trace has no ideal answer, so outputs were blanked instead.');
    placeholder = 'null';
  }
  const assumed = isAgent ? 'no' : 'expected';
  return {
    candidates,
    budget,
    placeholder,
    deterministic: options.deterministic ? 'declared' : assumed,
  };
}
