import { analysisModelOf } from '../../../library/models';
import { suggestFix } from '../../../library/suggest-fix';
import * as library from '../../../library/verify';
import { readBaseline } from './baseline';
import type { Experiment, Handler } from './jobs';
import { localizeRun, openSubject } from './traces';

function optionsOf(experiment: Experiment, options: library.VerifyOptions): library.VerifyOptions {
  const { run, at, rerunner, judge, budget, baseline, allowed = [] } = experiment;
  const calls = baseline === undefined ? undefined : readBaseline(baseline)?.calls;
  return {
    ...options,
    ...{ run, at, rerunner, judge, budget },
    sources: calls?.find((call) => call.at === at)?.sources,
    consent: ({ needsConsent }) => needsConsent.every((code) => allowed.includes(code)),
  };
}

export const settings: Handler<'settings'> = async ({ run }, options) => {
  const { rerunner, judge } = localizeRun(run, options).settings;
  return { rerunner, judge };
};

export const plan: Handler<'plan'> = async (params, options) =>
  library.planVerification(await openSubject(params), optionsOf(params, options));

export const verify: Handler<'verify'> = async (params, options) =>
  library.verify(await openSubject(params), optionsOf(params, options));

export const writer: Handler<'writer'> = async (params, options) => {
  const { spans } = (await openSubject(params)).trace;
  const recorded = spans.find(({ id }) => id === params.at)?.call?.request.model;
  return analysisModelOf(options, recorded).description;
};

export const suggest: Handler<'suggest'> = async (params, options) =>
  suggestFix(await openSubject(params), optionsOf(params, options));

export const saveCase: Handler<'saveCase'> = async (params, options) =>
  library.saveRegressionCase(await openSubject(params), params.file, optionsOf(params, options));
