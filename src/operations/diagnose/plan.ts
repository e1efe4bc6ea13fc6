import { countRuns } from '../../diagnose/ablation';
import { estimateConsulting } from '../../diagnose/consult';
import type { DiagnosisPlan } from '../../reports/diagnosis';
import type { DiagnoseOptions } from './options';
import { asksModel, recordedModelOf, setUp, type DiagnosisSetup } from './setup';
import type { OpenedTrace } from '../open';
import { traitsOf } from '../../experiment/rerunners/traits';
import { withTools } from '../tools';
import { estimateRerun, priceQuestions } from '../estimate';

const TOKENS_PER_GRADE = 700;

/** What `diagnoseTrace` would use and spend with these options. It sends and runs nothing. */
export async function planDiagnosis(opened: OpenedTrace, options: DiagnoseOptions = {}) {
  return planOf(await setUp(withTools(opened, options.tools).trace, options), options);
}

export async function planOf(
  setup: DiagnosisSetup,
  options: DiagnoseOptions,
): Promise<DiagnosisPlan> {
  const { rerunner, judge } = options;
  const { diagnosed, methods, analyst, ablation, scorer } = setup;
  const questions = methods.filter(asksModel).length;
  const asked =
    analyst && questions > 0 ? estimateConsulting(diagnosed, analyst, questions) : undefined;
  const grades = scorer === 'model' ? 1 : 0;
  const runs = ablation && countRuns(ablation);
  const code = rerunner && traitsOf(rerunner).code;
  const judges = {
    runner: `judge(trace) in ${code}`,
    module: judge?.type === 'module' ? judge.file : null,
    patterns: 'your patterns',
    model: analyst?.model.description ?? null,
  };
  const { trace } = diagnosed;
  const calls = (asked?.calls ?? 0) + grades;
  const tokens = (asked?.tokens ?? 0) + grades * TOKENS_PER_GRADE;
  const usage = { calls, tokens, replyTokens: asked?.replyTokens ?? 0 };
  return {
    methods,
    model: analyst?.model.description ?? null,
    model_calls: calls,
    estimated_tokens: tokens,
    estimated_cost: await priceQuestions(usage, options, recordedModelOf(trace)),
    per_rerun: ablation && (await estimateRerun({ trace, reach: 'run' }, options)),
    rerunner: (ablation && code) ?? null,
    judge: scorer && judges[scorer],
    spans_to_ablate: runs?.spans ?? 0,
    fewest_runs: runs?.fewest ?? 0,
    most_runs: runs?.most ?? 0,
    left_out: asked?.leftOut ?? [],
  };
}
