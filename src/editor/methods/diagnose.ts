import * as vscode from 'vscode';
import type { DiagnosisSettings } from '../diagnosis-settings';
import { confirmRunning, modelsFor } from './access';
import { type Call, type Handler, inWorker } from './call';

/** The key carries the format's version. */
const RUBRIC_KEY = 'rubric.v1';

export const formStart: Handler<'formStart'> = async (params, call) => {
  const start = await inWorker(call, 'formStart', params);
  const rubric = call.services.context.workspaceState.get(RUBRIC_KEY);
  return typeof rubric === 'string' ? { ...start, rubric } : start;
};

export const planDiagnosis: Handler<'planDiagnosis'> = async (params, call) => {
  const { trace, settings } = params;
  // A rubric made from one trace's scores is no start for another trace.
  const { rubric: derived } = await inWorker(call, 'formStart', { trace });
  if (settings.rubric && settings.rubric !== derived && !settings.resume) {
    await call.services.context.workspaceState.update(RUBRIC_KEY, settings.rubric);
  }
  return inWorker(call, 'planDiagnosis', params, await modelsForDiagnosis(settings, call));
};

export const diagnose: Handler<'diagnose'> = async (params, call) => {
  const { settings } = params;
  const { log } = call.services;
  const models = await modelsForDiagnosis(settings, call);
  const plan = await inWorker(call, 'planDiagnosis', params, models);
  if (settings.rerunner) await confirmRunning(call, settings.rerunner, plan.most_runs);
  log.info(`Diagnosing by ${plan.methods.join(', ')}, with ${plan.model ?? 'no model'}.`);
  const progress = { location: vscode.ProgressLocation.Window, title: 'Culprit is diagnosing' };
  const diagnosed = await vscode.window.withProgress(progress, () =>
    inWorker(call, 'diagnose', params, models),
  );
  const { reruns, llm_tokens: tokens } = diagnosed.diagnosis;
  log.info(`The diagnosis ended after ${reruns} re-runs and ${tokens} tokens.`);
  return diagnosed;
};

/** A runner file scores its own runs, so ablation with one needs no model at all. */
const modelsForDiagnosis = ({ method, rerunner }: DiagnosisSettings, call: Call) =>
  modelsFor(call, {
    replay: rerunner?.type === 'agent',
    analysis: method !== 'ablation' || rerunner?.type === 'agent',
  });
