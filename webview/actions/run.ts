// Any operation, from its form through its plan and progress to its saved run. Whether work is
// finished, and what goes on from it, is never decided here: the host reads that from the disk.
import type { Input, Operation, Output, Planned, SavedRun } from '../../src/editor/protocol';
import { type CallOptions, failureOf } from '../host';
import { marksFor } from '../run/marks';
import { NO_FINDINGS, type Stage, type StageNamed } from '../state';
import { ask, attempt, current, planOf, update } from '../store';

export const IDLE = { name: 'idle' } as const;

export const opening = (...panes: string[]) => ({
  closedPanes: current().closedPanes.filter((pane) => !panes.includes(pane)),
});

export function ensureIdle(): void {
  if (current().stage.name !== 'running') return;
  throw new Error('An investigation is running. Wait for it to end, or cancel it first.');
}

export function openForm(operation: Operation): void {
  ensureIdle();
  update({ stage: { name: 'form', operation }, ...opening('findings') });
}

/** Shows what an operation would use and cost. Nothing is sent until `start`. */
export async function review<N extends Operation>(
  operation: N,
  input: Input<N>,
  how?: CallOptions,
): Promise<void> {
  ensureIdle();
  const { trace, stage } = current();
  const planned = await planOf(operation, input, how);
  ensureIdle();
  if (current().trace !== trace) return;
  const back = stage.name === 'form' ? stage : IDLE;
  update({ stage: { name: 'plan', operation, input, planned, back }, ...opening('findings') });
}

/** Makes the open plan again, with these changes and on whichever models the user now has. */
export async function replan(changes: object = {}, { quiet = false } = {}): Promise<void> {
  const { stage } = current();
  if (stage.name !== 'plan') return;
  const input = { ...stage.input, ...changes };
  const planned = await planOf(stage.operation, input, { quiet });
  const now = current().stage;
  if (now.name === 'plan' && now.input === stage.input)
    update({ stage: { ...now, input, planned } });
}

const TYPING_PAUSE_MS = 250;
let typing: ReturnType<typeof setTimeout> | undefined;

/** For a field of the plan. What is typed counts at once, so Start can never leave it out. */
export function amend(changes: object): void {
  const { stage } = current();
  if (stage.name !== 'plan') return;
  update({ stage: { ...stage, input: { ...stage.input, ...changes } } });
  clearTimeout(typing);
  typing = setTimeout(() => attempt(replan), TYPING_PAUSE_MS);
}

/** Plans more work on the saved run that is shown. With `resume: undefined`, a run like it. */
export function continueRun(changes: object = {}): Promise<void> {
  const { run } = current();
  if (run?.input) return review(run.command, { ...run.input, resume: true, ...changes });
  throw new Error('This investigation has settings from outside the editor. Continue it there.');
}

export async function start(): Promise<void> {
  const { stage: reviewed, run, report, wrongOutput, diagnosis, records } = current();
  if (reviewed.name !== 'plan') return;
  const { operation, input, planned } = reviewed;
  const stop = new AbortController();
  let stage: StageNamed<'running'> = { ...reviewed, name: 'running', stop, events: [] };
  update({ stage, ...opening('reruns') });
  function onProgress(event: never) {
    stage = { ...stage, events: [...stage.events, event] };
    update({ ...marksFor(operation)?.ofEvent(event, current()), stage });
  }
  try {
    const request = { operation, input, ticket: planned.ticket };
    const answer = await ask('run', request, { signal: stop.signal, onProgress });
    if ('saved' in answer) showSaved(answer.saved as SavedRun);
    else if ('output' in answer) showOutput(operation, answer.output as Output<Operation>);
    else update({ stage: { ...reviewed, planned: answer.changed as Planned, isNew: true } });
  } catch (error) {
    update({ stage: reviewed, run, report, wrongOutput, diagnosis, records });
    // Whatever was saved before an unforeseen failure is then continued.
    if (!failureOf(error).cancelled) await replan({}, { quiet: true }).catch(() => undefined);
    throw error;
  }
}

export function cancel(): void {
  const { stage } = current();
  if (stage.name === 'running') stage.stop.abort();
  else update({ stage: IDLE });
}

interface Showing {
  keepSelection?: boolean;
  stage?: Stage;
}

/** For an output that cost nothing, and so was not saved. */
export function showOutput<N extends Operation>(
  operation: N,
  output: Output<N>,
  { keepSelection = false, stage = IDLE }: Showing = {},
): void {
  const marks = marksFor(operation);
  const selection = keepSelection ? {} : { ...marks?.selection(output), ...opening('findings') };
  update({
    ...{ ...NO_FINDINGS, stage, result: { operation, output } },
    ...{ ...marks?.ofOutput(output), ...selection },
  });
}

export function showSaved(run: SavedRun, how?: Showing): void {
  const { seen = '' } = current();
  showOutput(run.command, run.output, how);
  update({
    run,
    records: run.records ?? [],
    showing: { run: run.id },
    seen: run.updated_at > seen ? run.updated_at : seen,
  });
}

export const readSaved = (id: string) => ask('savedRun', { id }) as Promise<SavedRun>;
