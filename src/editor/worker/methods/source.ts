// Jobs that read the agent's source, and try edits to it.
import { goodRunsOfFix, savedFix } from '../../../operations/fix/saved';
import { findSource, type SourceQuery } from '../../../operations/source';
import * as baselines from '../../../operations/source/baseline';
import { blamedByGroup, blamedLines } from '../../../operations/source/blame';
import * as renames from '../../../operations/source/follow-files';
import { programDigest } from '../../../operations/source/readable';
import { optionsFor, resolveTrial, type SourceTrial } from '../../../operations/source/trial';
import * as verification from '../../../operations/verify';
import type { TriageGroup } from '../../../reports/triage';
import { job, type JobContext } from '../job';
import { placesOf } from '../span-places';

export const spans = async (text: string, { read }: JobContext) =>
  placesOf((await read()).traces, text);

export const locate = job((query: SourceQuery, { opened, options }) =>
  findSource(opened, query, options),
);

export const blame = job((run: string, { opened, options }) => blamedLines(opened, run, options));

export const blameGroup = job((group: TriageGroup, { opened, options }) =>
  blamedByGroup(opened, group, options),
);

export const takeBaseline = (request: baselines.BaselineRequest, context: JobContext) =>
  baselines.takeBaseline(request, { ...context.subject, ...context }, context.options);

export const preferFile = job((choice: baselines.FileChoice, { opened, options }) =>
  baselines.preferFile(choice, opened, options),
);

export const followFiles = (moved: renames.MovedFiles, { subject, options }: JobContext) =>
  renames.followFiles(moved, subject.traceFile, options);

export const edited = (baseline: string, context: JobContext) =>
  baselines.editsSinceBaseline(baseline, { ...context.subject, ...context }, context.options);

export const program = (_: object, { subject, options }: JobContext) =>
  programDigest(subject.traceFile, options);

export const resolve = job((trial: SourceTrial, { opened, options }) =>
  resolveTrial(opened, trial, options),
);

export const planTrial = job((trial: SourceTrial, { opened, options }) =>
  verification.planVerification(opened, optionsFor(trial, options)),
);

export const verify = job((trial: SourceTrial, { opened, options, onProgress: onEvent }) =>
  verification.verify(opened, optionsFor(trial, { ...options, onEvent })),
);

export const savedRepairs = (run: string, { options }: JobContext) => savedFix(run, options);

export const saveCase = job((trial: SourceTrial & { file: string }, { opened, options }) =>
  verification.saveRegressionCase(opened, trial.file, {
    ...optionsFor(trial, options),
    against: goodRunsOfFix(opened, trial.run, options),
  }),
);
