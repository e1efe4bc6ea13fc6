import * as vscode from 'vscode';
import type { ChatModel, Endpoint } from '../../apis/port';
import type { Needs } from '../../operations/needs';
import { answered, ensureTrusted } from '../access';
import { createKeys, endpointOf } from './keys';
import { savedChoice, type ModelRole } from './settings';

/** The user's models. One that is needed but not set opens "Choose Model". */
export function createModels(context: vscode.ExtensionContext, log: vscode.LogOutputChannel) {
  const keys = createKeys(context.secrets);

  async function choose(role?: ModelRole): Promise<void> {
    ensureTrusted();
    const { chooseModel } = await import('./choose');
    return chooseModel(keys, log, role);
  }

  async function savedEndpoint(role: ModelRole): Promise<Endpoint | undefined> {
    const { baseUrl, model } = savedChoice(role) ?? {};
    if (baseUrl === undefined || !vscode.workspace.isTrusted) return undefined;
    return endpointOf(baseUrl, await keys.get(baseUrl), model);
  }

  async function savedAnalysis(): Promise<Endpoint | ChatModel | undefined> {
    const choice = savedChoice('analysis');
    if (!choice || choice.baseUrl || !vscode.workspace.isTrusted) return savedEndpoint('analysis');
    const { findLanguageModel } = await import('./language-model');
    return findLanguageModel(choice.model);
  }

  async function savedOrChosen<Model>(role: ModelRole, saved: () => Promise<Model | undefined>) {
    return (await saved()) ?? answered(await choose(role).then(saved));
  }

  async function forgetKeys(): Promise<void> {
    const addresses = await keys.forgetAll();
    const forgotten = `Culprit has forgotten its keys for ${addresses.join(', ')}.`;
    void vscode.window.showInformationMessage(
      addresses.length > 0 ? forgotten : 'Culprit holds no keys.',
    );
  }

  return {
    choose,
    forgetKeys,
    replayEndpoint: () => savedOrChosen('replay', () => savedEndpoint('replay')),
    analysis: () => savedOrChosen('analysis', savedAnalysis),
    areSet: async ({ endpoint, analysis }: Needs) =>
      Boolean((!endpoint || savedChoice('replay')) && (!analysis || (await savedAnalysis()))),
    /** Whichever are set. Nothing is asked. */
    chosen: async () => ({
      endpoint: await savedEndpoint('replay'),
      analysis: await savedAnalysis(),
      embeddings: await savedEndpoint('embeddings'),
    }),
    /** Optional, so it is never asked for. */
    embeddings: () => savedEndpoint('embeddings'),
  };
}
