import * as v from 'valibot';
import type { Ablation } from '../../diagnose/ablation/settings';
import { gradeByRubric, toolCallsIn } from '../../diagnose/grade';
import type { DiagnosisSession } from '../../diagnose/session';
import { CulpritError } from '../../errors';
import type { ScoreRange } from '../../reports/diagnosis';
import type { Judge, Rerun } from '../../experiment/ports';
import { patternJudge } from '../../experiment/judges/patterns';
import { judgeModule, runnerFileRerunner } from '../../experiment/rerunners/runner-file';
import type { DiagnoseOptions } from './options';
import type { DiagnosisSetup } from './setup';
import { workspaceOf } from '../open';

/** What re-runs the trace and judges its output. No process starts until one of them is used. */
export async function subjectOf(setup: DiagnosisSetup, options: DiagnoseOptions) {
  return { judge: outputJudge(setup, options), ...(await rerunnerFor(setup, options)) };
}

export type Scoring = Pick<Ablation, 'scoreOf' | 'scoreRecorded'>;

export function scoringOf(
  setup: DiagnosisSetup,
  { judge, runnerFile }: Awaited<ReturnType<typeof subjectOf>>,
  options: DiagnoseOptions,
  session: DiagnosisSession,
): Scoring {
  const { diagnosed, scorer, analyst } = setup;
  const { trace, scoreRange, output } = diagnosed;
  const { signal } = options;

  async function scoreOf(run: Pick<Rerun, 'output' | 'gist' | 'score'>) {
    if (scorer === 'model' && analyst) {
      const rubric = options.judge?.type === 'rubric' ? options.judge.rubric : diagnosed.rubric;
      return gradeByRubric({ ...diagnosed, rubric }, run, analyst.model, session);
    }
    if (!judge) return inRange(run.score ?? refuseMissingJudge(), scoreRange);
    const judgement = await judge.judge(run.output, signal);
    if (!judgement) throw new CulpritError('attempt', 'The judge could not judge the output.');
    const [lowest, highest] = scoreRange;
    return inRange(
      judgement.score ?? (judgement.outcome === 'fixed' ? highest : lowest),
      scoreRange,
    );
  }

  return {
    scoreOf,
    scoreRecorded: () =>
      session.once('recorded score', v.number(), async () => {
        const score = scorer === 'runner' ? await runnerFile?.scoreRecorded(signal) : undefined;
        return { value: await scoreOf({ output, gist: toolCallsIn(trace), score }), tokens: 0 };
      }),
  };
}

function outputJudge({ diagnosed }: DiagnosisSetup, options: DiagnoseOptions): Judge | undefined {
  const { judge, rerunner } = options;
  const { output: original, scoreRange } = diagnosed;
  if (judge?.type === 'patterns') return patternJudge(judge, original);
  if (judge?.type !== 'module') return undefined;
  const where = { cwd: workspaceOf(options), timeoutMs: rerunner?.timeoutMs };
  return judgeModule(judge.file, { ...where, original, scoreRange });
}

async function rerunnerFor(
  { diagnosed, ablation, scorer }: DiagnosisSetup,
  options: DiagnoseOptions,
) {
  const { rerunner: choice, endpoint } = options;
  if (!choice || !ablation) return {};
  const given = { ...choice, trace: diagnosed.trace, cwd: workspaceOf(options) };
  if (given.type === 'agent') {
    const { agentRerunner } = await import('../../experiment/rerunners/agent');
    return { rerunner: agentRerunner({ ...given, endpoint }) };
  }
  const runnerFile = runnerFileRerunner(given.file, { ...given, scored: scorer === 'runner' });
  return { rerunner: runnerFile, runnerFile };
}

function inRange(score: number, [lowest, highest]: ScoreRange): number {
  if (score >= lowest && score <= highest) return score;
  const problem = `The judge gave ${score}, which is outside ${lowest} to ${highest}.`;
  throw new CulpritError('usage', `${problem} Set the score range.`, { options: ['scoreRange'] });
}

function refuseMissingJudge(): never {
  throw new CulpritError(
    'runner',
    'Nothing can score the runs. Export judge(trace) from the runner file, or give a judge.',
    { options: ['judge'] },
  );
}
