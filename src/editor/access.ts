// The gates that stand before anything is run or sent: trust, models and consent.
import * as vscode from 'vscode';
import { CulpritError } from '../errors';
import type { Needs } from '../operations/needs';
import type { Services } from './services';
import type { Models, JobSubject } from './worker/job';

/** The trace need not be open in an editor. */
interface Asker {
  services: Services;
  subject: JobSubject;
}

/** Backing out of any question ends the command quietly. */
export function answered<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function ensureTrusted(): void {
  if (vscode.workspace.isTrusted) return;
  const message = 'Nothing is run or sent in Restricted Mode. Trust this workspace to go on.';
  throw new CulpritError('usage', message);
}

export const isExample = ({ services, subject }: Asker) =>
  services.example.folderOf(vscode.Uri.file(subject.traceFile)) !== undefined;

/** Asks the user to set up whichever of the needed models is missing. */
export async function modelsFor(asker: Asker, needs: Needs): Promise<Models> {
  ensureTrusted();
  const { example, models } = asker.services;
  const endpoint = () => (isExample(asker) ? example.endpoint() : models.replayEndpoint());
  return {
    endpoint: needs.endpoint ? await endpoint() : undefined,
    analysis: needs.analysis ? await models.analysis() : undefined,
  };
}

/** The user's own embeddings endpoint, where they set one and it may be used. */
export const embeddingsFor = async (asker: Asker) =>
  isExample(asker) ? undefined : asker.services.models.embeddings();

const TOOLS_RUN =
  'Its tools really run each time, with all their effects. The proxy changes only what the model sees.';

/** Code runs only after a question that the webview cannot answer in the user's place. */
export async function confirmRunning({ workspace }: JobSubject, { code }: Needs, times: number) {
  const howOften = times === 1 ? 'once' : `up to ${times} times`;
  for (const { kind, text } of code) {
    const [action, label, effects] =
      kind === 'command'
        ? ['Run your agent', 'Command', TOOLS_RUN]
        : [`Call your ${kind}`, 'File', 'Its code really runs, with all its effects.'];
    const options = {
      modal: true,
      detail: `${label}: ${text}\nFolder: ${workspace}\n\n${effects}`,
    };
    answered(await vscode.window.showWarningMessage(`${action} ${howOften}?`, options, 'Run'));
  }
}
