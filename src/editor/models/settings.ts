import * as vscode from 'vscode';

export type ModelRole = 'replay' | 'analysis' | 'embeddings';
/** What a choice is for: one role, or `both` re-runs and analysis. */
export type Purpose = ModelRole | 'both';

/** With no `baseUrl`, `model` names one of VS Code's own. */
export interface Choice {
  baseUrl?: string;
  model?: string;
}

const DEFAULT_TIMEOUT_SECONDS = 240;
/** A day. Far longer, and a timer would overflow and fire at once. */
const LONGEST_TIMEOUT_SECONDS = 86_400;

const settings = () => vscode.workspace.getConfiguration('culprit');

function text(name: string): string | undefined {
  const value = settings().get(name);
  return (typeof value === 'string' && value.trim()) || undefined;
}

export function savedChoice(role: ModelRole): Choice | undefined {
  const model = text(`${role}.model`);
  const source = role === 'analysis' ? (text('analysis.source') ?? 'replay') : 'endpoint';
  if (source === 'vscode') return { model };
  if (source === 'replay') {
    const replay = savedChoice('replay');
    return replay && { ...replay, model: model ?? replay.model };
  }
  const baseUrl = text(`${role}.baseUrl`);
  return baseUrl === undefined ? undefined : { baseUrl, model };
}

export async function saveChoice(purpose: Purpose, { baseUrl, model }: Choice): Promise<void> {
  const role = purpose === 'both' ? 'replay' : purpose;
  await save(`${role}.baseUrl`, baseUrl);
  await save(`${role}.model`, model);
  if (purpose === 'analysis') await save('analysis.source', baseUrl ? 'endpoint' : 'vscode');
  if (purpose === 'both') {
    await save('analysis.model', undefined);
    await save('analysis.source', 'replay');
  }
}

const save = (name: string, value: string | undefined) =>
  settings().update(name, value, vscode.ConfigurationTarget.Global);

export function requestTimeoutMs(): number {
  const given = settings().get('requestTimeoutSeconds');
  const seconds = typeof given === 'number' && given > 0 ? given : DEFAULT_TIMEOUT_SECONDS;
  return Math.ceil(Math.min(seconds, LONGEST_TIMEOUT_SECONDS) * 1000);
}
