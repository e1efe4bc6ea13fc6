// Trying an edit to a watched run: against its saved proof if it has one, or else its baseline.
import { traitsOf } from '../../experiment/rerunners/traits';
import { needsOf } from '../needs';
import type { OpenedTrace } from '../open';
import type { CommonOptions, JudgeChoice, RerunnerChoice } from '../options';
import { savedProof } from '../reopen';
import { readBaseline } from './baseline';

export interface SourceTrial {
  baseline?: string;
  run?: string;
  at?: string;
  rerunner?: RerunnerChoice;
  judge?: JudgeChoice;
  budget?: number;
  /** The commands and files that the user was shown, and allowed. */
  allowed?: string[];
}

export function optionsFor<Options extends CommonOptions>(trial: SourceTrial, options: Options) {
  const { run, at, rerunner, judge, budget, baseline, allowed = [] } = trial;
  const calls = baseline === undefined ? undefined : readBaseline(baseline)?.calls;
  return {
    ...{ ...options, run, at, rerunner, judge, budget },
    sources: calls?.find((call) => call.at === at)?.sources,
    consent: ({ needsConsent }: { needsConsent: string[] }) =>
      needsConsent.every((code) => allowed.includes(code)),
  };
}

/** Fills in a trial from its proof, and says what it needs and what it still lacks. */
export function resolveTrial(
  { trace }: OpenedTrace,
  trial: SourceTrial,
  where: { runDir?: string },
) {
  const saved = trial.run === undefined ? undefined : savedProof(trial.run, where).settings;
  const inherited = saved?.rerunner.type === 'function' ? undefined : saved?.rerunner;
  const rerunner = trial.rerunner ?? inherited ?? { type: 'replay' };
  const judge = trial.judge ?? saved?.judge;
  const traits = traitsOf(rerunner);
  const span = trace.spans.find(({ id }) => id === trial.at);
  const runsSource = traits.readsSource !== 'never';
  return {
    // A rerunner from the proof is left out, so that `verify` decides whether it needs consent.
    trial: inherited ? trial : { ...trial, rerunner },
    needs: needsOf({ rerunner, judge }),
    /** It runs the source on disk, and so sees edits that no replay could follow. */
    runsSource,
    canRerun: span ? traits.obstacleAt(span) === undefined : runsSource,
    // Seeing that an output changed is not enough to call it fixed.
    canJudge: judge !== undefined && judge.type !== 'changed' && judge.type !== 'function',
  };
}
