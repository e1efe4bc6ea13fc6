// Gives agent mode the tools of `culprit mcp`, with the models that the user has chosen here.
// package.json declares them, and `npm run manifest` writes that from the table of operations.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { ensureTrusted } from './access';
import { showTrace } from './commands/open';
import { unlinked } from './labels';
import { maybeText, text } from './schemas';
import type { Services } from './services';
import { unsavedTexts } from './source/workspace-files';
import { createWorker, type WorkerClient } from './worker/client';

type Given = Record<string, unknown>;

const SHOW = 'culprit_show';
const USUAL_BUDGET = contributes.configuration.properties['culprit.agentBudget'].default;
const target = v.object({ file: text, trace: maybeText, span: maybeText });

/** The setting's scope keeps a repository from raising it. A lower default of a tool's own stands. */
function budget(): number | undefined {
  const most = vscode.workspace.getConfiguration('culprit').get('agentBudget');
  const isSet = v.is(v.pipe(v.number(), v.integer(), v.minValue(1)), most) && most !== USUAL_BUDGET;
  return isSet ? most : undefined;
}

/** The workspace is the open folder that holds the file. */
function scopeOf({ file, trace }: Given) {
  ensureTrusted();
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const name = typeof file === 'string' ? file : '';
  const holder = path.isAbsolute(name)
    ? vscode.workspace.getWorkspaceFolder(vscode.Uri.file(name))?.uri.fsPath
    : folders.find((folder) => fs.existsSync(path.join(folder, name)));
  const workspace = holder ?? folders[0];
  if (workspace === undefined) throw new Error('Ask the user to open the folder of their agent.');
  const traceId = typeof trace === 'string' && trace !== '' ? trace : undefined;
  const subject = { traceFile: path.resolve(workspace, name), traceId, workspace };
  return { subject, limits: { workspace, folders, budget: budget() } };
}

async function call(
  { models, findings }: Services,
  worker: WorkerClient,
  { name, given, signal }: { name: string; given: Given; signal: AbortSignal },
): Promise<string> {
  const { subject, limits } = scopeOf(given);
  const chosen = await models.chosen();
  const progress = { location: vscode.ProgressLocation.Window, title: `Culprit ${name}` };
  const answer = await vscode.window.withProgress(progress, (status) => {
    const onProgress = (line: unknown) => status.report({ message: unlinked(String(line)) });
    const options = { models: chosen, buffers: unsavedTexts(), signal, onProgress };
    return worker.run('callTool', subject, { name, given, limits }, options);
  });
  if (answer.isError) throw new Error(answer.text);
  // A proof marks its line in the source, as one made in the trace editor does.
  const run = answer.json?.run_id;
  if (name === 'localize' && typeof run === 'string')
    findings.watchProof(subject, run).catch(() => undefined);
  return `${answer.text}\nTo open the trace at a span for the user, call ${SHOW}.`;
}

async function show(services: Services, worker: WorkerClient, given: Given): Promise<string> {
  const { span } = v.parse(target, given);
  const { subject, limits } = scopeOf(given);
  const place = await worker.run('placeOf', subject, { span: span || undefined, limits });
  await showTrace(services, vscode.Uri.file(subject.traceFile), { type: 'showSpan', ...place });
  return 'The trace is open at that span.';
}

const mayCost = () =>
  `This may send the trace to the models you chose for Culprit, in up to ${budget() ?? USUAL_BUDGET} requests. None of your code is run.`;

export function registerAssistantTools(services: Services): vscode.Disposable {
  const worker = createWorker(services.workerScript);
  const tools = contributes.languageModelTools.map(({ name: id, displayName, tags }) => {
    const name = id.replace('culprit_', '');
    return vscode.lm.registerTool<Given>(id, {
      // The user can allow a tool for good, so no limit depends on this question.
      prepareInvocation: () => ({
        invocationMessage: displayName,
        confirmationMessages: tags.includes('read-only')
          ? undefined
          : { title: displayName, message: mayCost() },
      }),
      async invoke({ input: given }, token) {
        const controller = new AbortController();
        const listener = token.onCancellationRequested(() => controller.abort());
        const work =
          id === SHOW
            ? show(services, worker, given)
            : call(services, worker, { name, given, signal: controller.signal });
        const answer = await work.finally(() => listener.dispose());
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(answer)]);
      },
    });
  });
  return vscode.Disposable.from(worker, ...tools);
}
