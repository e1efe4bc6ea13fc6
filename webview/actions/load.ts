import type { Notice, Outline } from '../../src/editor/protocol';
import { failureOf, request, unpack } from '../host';
import { NEW_RUN, NO_FINDINGS } from '../state';
import { ask, current, until, update } from '../store';
import { plumbingOf } from '../views/filter';
import { showDiagnosis } from './diagnose';
import { ensureIdle, IDLE, localize, rank, showInvestigation } from './investigate';

export async function loadEnvironment(): Promise<void> {
  update({ environment: await ask('environment', {}) });
}

/** Reads the file as it is now, and brings back the findings that still apply to it. */
export async function refresh(): Promise<void> {
  // Work under way holds the run as it was, so the picture waits for it.
  await until(({ stage }) => !('stop' in stage));
  const before = current();
  if (!(await load(before.trace))) return;
  await restoreFindings();
  const { report, diagnosis, stage } = current();
  if (report ?? diagnosis) return;
  // What was paid for does not vanish without a word.
  const paid = before.report ?? before.diagnosis;
  update({ outdated: paid?.run_id === undefined ? before.outdated : paid.summary });
  if (stage.name === 'form' || stage.name === 'plan') update({ stage: IDLE });
}

export async function showRun(trace: string): Promise<void> {
  ensureIdle();
  if (await load(trace)) await restoreFindings();
}

export async function showSpan(wanted: Extract<Notice, { type: 'showSpan' }>): Promise<void> {
  const { trace, span } = wanted;
  if (trace !== current().trace) await showRun(trace);
  if (!current().spans.has(span)) throw new Error('That span is no longer in the saved file.');
  update({ view: 'graph', selected: span });
  if (wanted.localize) await localize(span);
}

export async function showSavedDiagnosis(id: string): Promise<void> {
  const diagnosed = await ask('savedDiagnosis', { id });
  ensureIdle();
  showDiagnosis(diagnosed);
}

export async function showSavedRun(id: string, trace = current().trace): Promise<void> {
  ensureIdle();
  if (trace !== current().trace && !(await load(trace))) return;
  showInvestigation(await ask('savedRun', { id }));
}

async function load(trace: string | undefined): Promise<boolean> {
  try {
    const outline = unpack(await request('outline', { trace }));
    const spans = new Map(outline.spans.map((span) => [span.id, span]));
    const before = { ...current(), ...(outline.run.id === current().trace ? {} : NEW_RUN) };
    const kept = (id?: string) => (id !== undefined && spans.has(id) ? id : undefined);
    // A recording is followed to its newest step, until the user selects another.
    const follows = before.outline?.isUnfinished && before.selected === homeOf(before.outline);
    const selected = (follows ? undefined : kept(before.selected)) ?? homeOf(outline);
    const place = { trace: outline.run.id, selected, focus: kept(before.focus) };
    update({
      ...before,
      ...place,
      draft: { ...before.draft, command: commandToOffer(outline) },
      outline,
      spans,
      plumbing: plumbingOf(outline),
      unreadable: undefined,
    });
    return true;
  } catch (error) {
    update({ unreadable: failureOf(error) });
    return false;
  }
}

/** The command that recorded this run, unless the user has typed another. */
function commandToOffer({ command = '' }: Outline): string {
  const { draft, outline: before } = current();
  return draft.command === '' || draft.command === before?.command ? command : draft.command;
}

/** Where reading a run starts: at its last answer, or at the error that came after it. */
function homeOf({ spans }: Outline): string | undefined {
  const isNotable = ({ kind, status }: Outline['spans'][number]) =>
    kind === 'llm' || status === 'error';
  return (spans.findLast(isNotable) ?? spans.findLast(({ preview }) => preview) ?? spans[0])?.id;
}

async function restoreFindings(): Promise<void> {
  const { showing, spans, trace } = current();
  if (showing === 'nothing') return;
  const hasMovedOn = () => current().showing !== showing || current().trace !== trace;
  const how = { keepSelection: showing !== undefined };
  async function restoreDiagnosis(id?: string) {
    const diagnosed = await ask('savedDiagnosis', { id });
    if (!hasMovedOn()) showDiagnosis(diagnosed, how);
  }
  if (showing === 'signals') return restoreDiagnosis();
  if (showing && 'ranking' in showing && spans.has(showing.ranking.at ?? '')) {
    // Nobody asked for this ranking just now, so it may send nothing.
    return rank(showing.ranking, { offline: true });
  }
  const past = await ask('pastRuns', {});
  const run = past.find(({ id }) => showing && 'run' in showing && id === showing.run) ?? past[0];
  if (run?.command === 'diagnose') return restoreDiagnosis(run.id);
  const investigation = run && (await ask('savedRun', { id: run.id }));
  if (hasMovedOn()) return;
  if (investigation) showInvestigation(investigation, how);
  else update(NO_FINDINGS);
}
