import { commandOf } from '../../experiment/rerunners/agent/recording';
import { traitsOf } from '../../experiment/rerunners/traits';
import type { Verification } from '../../reports/verification';
import { OTHER_SCENARIO, type Trial, verifyEdit } from '../../verify';
import { investigate } from '../investigate';
import { checkJudge, judgeFor, recordedOutput } from '../judge';
import { rerunnerFor } from '../rerunner';
import { type Failure, optionsFor, subjectOf } from './failure';
import type { VerifyOptions } from './options';
import { texts } from '../../reports/finding';
import { earlierRun, identifyTrial, savedStep } from './resume';

/** What any edit's trial takes from the failure itself. */
export function trialOn(failure: Failure) {
  const { opened, at, unedited, isCase, deterministic, causes } = failure;
  return {
    ...{ at, saved: unedited, isCase, deterministic, causes },
    traits: traitsOf(failure.rerunner),
    recordedOutput: recordedOutput(subjectOf(failure)),
    recordedCommand: commandOf(opened.trace)?.line,
  };
}

/** Re-runs until the evidence decides or the budget ends, and saves that as a run. */
export function runTrial(
  failure: Failure,
  trial: Trial,
  budget: number,
  given: VerifyOptions,
): Promise<Verification> {
  const options = optionsFor(failure, given);
  const { opened, at } = failure;
  const judge = judgeFor(failure.judge, subjectOf(failure), options);
  const warnings = [...trial.warnings, ...opened.warnings];
  const rerunner = rerunnerFor(failure.rerunner, opened.trace, {
    ...options,
    sourceEdited: true,
    onNote: (note) => warnings.push(note),
  });
  const identity = identifyTrial(failure, trial, options);
  const earlier = earlierRun(opened, identity, options);
  const settings = { at: at.id, budget, choices: failure.choices, identity };
  const strayed = savedStep(earlier, OTHER_SCENARIO, texts);
  return investigate(
    {
      ...{ command: 'verify', opened, settings, earlier, budget, rerunner, judge },
      check: () => checkJudge(judge, subjectOf(failure), options.signal),
      onRerun: options.onEvent,
    },
    options,
    (investigation) => verifyEdit({ ...trial, warnings, strayed }, investigation),
  );
}
