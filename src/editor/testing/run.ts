// Runs cases behind the gates that stand before any verification: trust, models, plan and consent.
import path from 'node:path';
import * as vscode from 'vscode';
import type { CaseNeeds } from '../../operations/suite/needs';
import type { SuiteEvent } from '../../operations/suite/options';
import { groupBy } from '../../trace/lookup';
import { plural } from '../../trace/words';
import { answered, confirmRunning, ensureTrusted, modelsFor } from '../access';
import type { Services } from '../services';
import { saveFirst } from '../source/experiment';
import { unsavedTexts } from '../source/workspace-files';
import type { WorkerClient } from '../worker/client';
import type { JobSubject } from '../worker/job';
import { showResult } from './results';

interface Context {
  services: Services;
  worker: WorkerClient;
  testRun: vscode.TestRun;
  signal: AbortSignal;
}

/** Each workspace folder keeps its own saved runs. */
export async function runCases(context: Context, items: readonly vscode.TestItem[]): Promise<void> {
  ensureTrusted();
  const cases = items.flatMap((item) => (item.uri ? { item, uri: item.uri } : []));
  const byFolder = groupBy(
    cases,
    ({ uri }) => vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath,
  );
  for (const [workspace = '', own] of byFolder) {
    const byFile = new Map(own.map(({ item, uri }) => [uri.fsPath, item]));
    await runInFolder(context, { workspace, traceFile: own[0]?.uri.fsPath ?? '' }, byFile);
  }
}

async function runInFolder(
  context: Context,
  subject: JobSubject,
  items: Map<string, vscode.TestItem>,
) {
  const { services, worker, testRun, signal } = context;
  const files = [...items.keys()];
  const needs = await worker.run('caseNeeds', subject, files, { signal });
  const models = await modelsFor(
    { services, subject },
    {
      endpoint: needs.some(({ endpoint }) => endpoint),
      analysis: needs.some(({ analysis }) => analysis),
      code: [],
    },
  );
  const runsSource = needs.filter(({ code }) => code.some(({ kind }) => kind !== 'judge file'));
  for (const workspace of new Set(runsSource.map((one) => one.workspace)))
    await saveFirst(workspace);
  const options = () => ({ models, signal, buffers: unsavedTexts() });
  const plan = await worker.run('planCases', subject, files, options());
  if (plan.budget > 0) {
    const foreign = plan.needsConsent.map(
      (code) => `A file that someone else may have written asks to run: ${code}`,
    );
    const dialog = { modal: true, detail: [plan.description, ...foreign].join('\n\n') };
    const question = `Run ${plural(files.length, 'regression case')}?`;
    answered(await vscode.window.showInformationMessage(question, dialog, 'Start'));
  }
  const mostRuns = new Map(plan.cases.map((one) => [path.normalize(one.file), one.plan?.mostRuns]));
  const allowed = await confirmCode(subject, needs, ({ file }) => mostRuns.get(file) ?? 0);

  for (const item of items.values()) testRun.enqueued(item);
  function onProgress(value: unknown) {
    const event = value as SuiteEvent;
    if (event.type === 'plan') return;
    const { file } = event.type === 'ended' ? event.result : event;
    const item = items.get(path.normalize(file));
    if (item && event.type === 'ended') showResult(testRun, item, event.result);
    else if (item) testRun.started(item);
  }
  const suite = await worker.run(
    'runCases',
    subject,
    { files, allowed },
    { ...options(), onProgress },
  );
  testRun.appendOutput(`${suite.summary}\r\n`);
}

/** One question for each command or file in each folder, however many cases share it. */
async function confirmCode(
  subject: JobSubject,
  needs: CaseNeeds[],
  runsOf: (one: CaseNeeds) => number,
) {
  const uses = needs
    .filter((one) => runsOf(one) > 0)
    .flatMap((one) => one.code.map((code) => ({ ...one, code: [code] })));
  for (const same of groupBy(uses, ({ workspace, code }) =>
    JSON.stringify([workspace, code]),
  ).values()) {
    const [first] = same;
    const times = same.reduce((sum, one) => sum + runsOf(one), 0);
    if (first) await confirmRunning({ ...subject, workspace: first.workspace }, first, times);
  }
  return uses.flatMap(({ code }) => code.map(({ text }) => text));
}
