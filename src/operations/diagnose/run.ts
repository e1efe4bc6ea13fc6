import { createHash } from 'node:crypto';
import path from 'node:path';
import { readIfPresent } from '../../store/files';
import type { Run } from '../../store/runs';
import { withoutKeys } from '../../secrets/command';
import { maskedJson } from '../../secrets/mask';
import { diagnosisRuns } from './latest';
import type { DiagnoseOptions } from './options';
import type { DiagnosisSetup } from './setup';
import { identifyModels, type OpenedTrace } from '../open';

/** The settings to save, and the run that they go on with, if any. */
export function savedRunFor(opened: OpenedTrace, setup: DiagnosisSetup, options: DiagnoseOptions) {
  const fixed = fixedSettings(setup, options);
  const { score, ablationBudget, candidates, deterministic, resume } = options;
  const settings = { ...fixed, score, ablation_budget: ablationBudget, candidates, deterministic };
  // Format version 1 did not name the models.
  const fits = ({ header }: Run) =>
    Object.entries(fixed).every(
      ([key, value]) =>
        (key === 'models' && !header.settings.models) ||
        maskedJson([header.settings[key]]) === maskedJson([value]),
    );
  const earlier = resume ? diagnosisRuns(opened, options).find(fits) : undefined;
  if (resume && !earlier)
    setup.warnings.push(
      'No saved diagnosis has this trace and these settings, so a new one was started.',
    );
  return { settings, earlier };
}

/** What must be unchanged for saved scores to hold. The budget and candidates may differ. */
function fixedSettings(setup: DiagnosisSetup, options: DiagnoseOptions) {
  const { diagnosed, ablation, scorer, analyst } = setup;
  const { method = 'all', judge, workspace = '.' } = options;
  const rerunner = ablation && options.rerunner;
  const withContent = (file: string) => {
    const text = readIfPresent(path.resolve(workspace, file)) ?? '';
    return { file, hash: createHash('sha256').update(text).digest('hex').slice(0, 16) };
  };
  return {
    method,
    rubric: diagnosed.rubric,
    score_range: diagnosed.scoreRange,
    placeholder: ablation?.placeholder,
    runner: rerunner?.type === 'runner' ? withContent(rerunner.file) : undefined,
    agent: rerunner?.type === 'agent' ? withoutKeys(rerunner.command) : undefined,
    agent_model: rerunner?.type === 'agent' ? options.endpoint?.model : undefined,
    models:
      rerunner?.type === 'agent' ? identifyModels(diagnosed.trace, options.endpoint) : undefined,
    judge: judge?.type === 'module' ? withContent(judge.file) : judge,
    judge_model: scorer === 'model' ? analyst?.model.description : undefined,
  };
}
