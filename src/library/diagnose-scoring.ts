import path from 'node:path';
import * as v from 'valibot';
import type { Ablation } from '../diagnose/ablation/settings';
import { gradeByRubric } from '../diagnose/grade';
import type { Session } from '../diagnose/session';
import { CulpritError } from '../errors';
import type { Rerun } from '../findings/experiment';
import { judgeModule, runnerFileRerunner } from '../rerun/runner-file';
import type { DiagnoseOptions } from './diagnose-options';
import type { Setup } from './diagnose-setup';

export interface Scoring extends Pick<Ablation, 'run' | 'scoreRecorded'> {
  close(): Promise<void>;
}

/** Joins the rerunner to its judge. No process starts until one of them is used. */
export async function openScoring(
  { diagnosed, scorer, analyst, ablation }: Setup,
  options: DiagnoseOptions,
  session: Session,
): Promise<Scoring> {
  const { trace, scoreRange, output: original } = diagnosed;
  const { signal, judge, endpoint } = options;
  const choice = ablation && options.rerunner;
  const cwd = path.resolve(options.workspace ?? '.');
  const shared = { trace, cwd, timeoutMs: choice?.timeoutMs };
  const module =
    judge?.type === 'module'
      ? judgeModule(judge.file, { ...shared, original, scoreRange })
      : undefined;
  const runner =
    choice?.type === 'runner'
      ? runnerFileRerunner(choice.file, { ...shared, scored: scorer === 'runner' })
      : undefined;
  const rerunner =
    choice?.type === 'agent'
      ? (await import('../rerun/agent')).agentRerunner({
          ...shared,
          command: choice.command,
          endpoint,
        })
      : runner;

  async function scoreOf(run: Pick<Rerun, 'output' | 'trace'> & { score?: number }) {
    if (scorer === 'model' && analyst) {
      const rubric = judge?.type === 'rubric' ? judge.rubric : diagnosed.rubric;
      return gradeByRubric({ ...diagnosed, rubric }, run, analyst.model, session);
    }
    if (!module) return run.score ?? refuseMissingJudge();
    const judgement = await module.judge(run.output, signal);
    if (!judgement) throw new CulpritError('attempt', 'The judge could not judge the output.');
    return judgement.score ?? scoreRange[judgement.outcome === 'fixed' ? 1 : 0];
  }

  return {
    async run(change, { seed, liveFrom }) {
      if (!rerunner) throw new CulpritError('usage', 'There is nothing to re-run.');
      const rerun = await rerunner.rerun(change, { at: '', seed, liveFrom, signal });
      for (const note of rerun.approximations ?? []) session.warnings.add(note);
      const score = rerun.applied ? inRange(await scoreOf(rerun)) : null;
      return { score, tokens: rerun.tokens ?? 0 };
    },
    scoreRecorded: () =>
      session.once('recorded score', v.number(), async () => {
        const score = scorer === 'runner' ? await runner?.scoreRecorded(signal) : undefined;
        return { value: inRange(await scoreOf({ output: original, trace, score })), tokens: 0 };
      }),
    async close() {
      await Promise.all([rerunner?.close?.(), module?.close()]);
    },
  };

  function inRange(score: number): number {
    const [lowest, highest] = scoreRange;
    if (score >= lowest && score <= highest) return score;
    const problem = `The judge gave ${score}, which is outside ${lowest} to ${highest}.`;
    throw new CulpritError('usage', `${problem} Set --score-range LO,HI.`);
  }
}

function refuseMissingJudge(): never {
  throw new CulpritError(
    'runner',
    'Nothing can score the runs. Export judge(trace) from the runner file, or give --judge.',
  );
}
