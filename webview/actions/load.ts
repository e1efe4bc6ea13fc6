import type { Outline } from '../../src/editor/protocol';
import { failureOf, request, unpack } from '../host';
import { NEW_RUN } from '../state';
import { ask, current, until, update } from '../store';
import { plumbingOf } from '../views/filter';
import { ensureIdle, rank, showInvestigation } from './investigate';

export async function loadEnvironment(): Promise<void> {
  update({ environment: await ask('environment', {}) });
}

/** Reads the file as it is now, and brings back the findings that still apply to it. */
export async function refresh(): Promise<void> {
  // A proof under way holds the run as it was, so the picture waits for it.
  await until(({ stage }) => stage.name !== 'running');
  if (await load(current().trace)) await restoreFindings();
}

export async function showRun(trace: string): Promise<void> {
  ensureIdle();
  if (await load(trace)) await restoreFindings();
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
    const selected = kept(before.selected) ?? homeOf(outline);
    const place = { trace: outline.run.id, selected, focus: kept(before.focus) };
    update({
      ...before,
      ...place,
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

/** Where reading a run starts: at its last answer, or at the error that came after it. */
function homeOf({ spans }: Outline): string | undefined {
  const isNotable = ({ kind, status }: Outline['spans'][number]) =>
    kind === 'llm' || status === 'error';
  return (spans.findLast(isNotable) ?? spans.findLast(({ preview }) => preview) ?? spans[0])?.id;
}

async function restoreFindings(): Promise<void> {
  const { showing, spans, trace } = current();
  if (showing === 'nothing') return;
  if (showing && 'ranking' in showing && spans.has(showing.ranking.at ?? '')) {
    // Nobody asked for this ranking just now, so it may send nothing.
    return rank(showing.ranking, { offline: true });
  }
  const past = await ask('pastRuns', {});
  const run = past.find(({ id }) => showing && 'run' in showing && id === showing.run) ?? past[0];
  const investigation = run && (await ask('savedRun', { id: run.id }));
  const movedOn = current().showing !== showing || current().trace !== trace;
  if (movedOn) return;
  if (investigation) showInvestigation(investigation, { keepSelection: showing !== undefined });
  else update({ report: undefined, records: [], pointed: undefined });
}
