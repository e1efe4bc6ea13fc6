// Ids, parents and order. None of them depends on where a span stands in the file.
import type { Draft, DraftRun } from '../draft';
import { groupBy } from '../../trace/lookup';
import { fillIn } from '../values';

export interface DraftTree {
  /** In execution order, parents before their children. */
  spans: Draft[];
  parentOf: (span: Draft) => Draft | undefined;
}

type Warn = (message: string) => void;

const IDS_NAMED = 3;

export function buildTree(run: DraftRun, warn: Warn): DraftTree {
  const byId = distinctSpans(run, warn);
  const all = [...byId.values()];
  const parentOf = (span: Draft) => (span.parentId ? byId.get(span.parentId) : undefined);
  const orphans = all.filter((span) => span.parentId && !parentOf(span));
  if (orphans.length > 0) warn(`The parent of ${listed(orphans)} is not in the file.`);
  for (const span of orphans) span.parentId = null;
  const cut = cutCycles(all, parentOf);
  if (cut.length > 0) warn(`Parent links form a cycle, which was cut above ${listed(cut)}.`);
  return { spans: inExecutionOrder(all, run.ordered ?? false, parentOf), parentOf };
}

function listed(spans: Draft[]): string {
  const named = spans.toSorted(byStartThenId).slice(0, IDS_NAMED);
  const more = spans.length > named.length ? ` and ${spans.length - named.length} more` : '';
  return named.map(({ id, name }) => `"${name}" (${id})`).join(', ') + more;
}

/** An exporter that retries writes a span twice. Two different spans with one id are both kept. */
function distinctSpans({ spans, literal }: DraftRun, warn: Warn): Map<string, Draft> {
  const byId = new Map<string, Draft>();
  const clashes: Draft[] = [];
  for (const span of spans) {
    const first = byId.get(span.id);
    if (!first && span.id !== '') byId.set(span.id, span);
    else if (!first || literal || first.name !== span.name || first.startMs !== span.startMs) {
      clashes.push(span);
    } else if (first.endMs === undefined) byId.set(span.id, fillIn(span, first));
  }
  const repeated = clashes.filter(({ id }) => id !== '');
  if (repeated.length > 0) warn(`The id of ${listed(repeated)} is used twice; a number was added.`);
  let serial = 1;
  for (const span of clashes) {
    const stem = span.id || 'span';
    do span.id = `${stem}~${(serial += 1)}`;
    while (byId.has(span.id));
    byId.set(span.id, span);
  }
  if (clashes.length === 0) return byId;
  return new Map(spans.filter((span) => byId.get(span.id) === span).map((span) => [span.id, span]));
}

/** Makes the earliest span of each cycle a root. */
function cutCycles(spans: Draft[], parentOf: DraftTree['parentOf']): Draft[] {
  const reachedFrom = new Map<Draft, Draft>();
  const cut: Draft[] = [];
  for (const start of spans) {
    const path: Draft[] = [];
    let span: Draft | undefined = start;
    for (; span && !reachedFrom.has(span); span = parentOf(span)) {
      reachedFrom.set(span, start);
      path.push(span);
    }
    if (!span || reachedFrom.get(span) !== start) continue;
    const [earliest = span] = path.slice(path.indexOf(span)).sort(byStartThenId);
    earliest.parentId = null;
    cut.push(earliest);
  }
  return cut;
}

const LATE = Number.MAX_SAFE_INTEGER;

function byStartThenId(one: Draft, other: Draft): number {
  return (
    (one.startMs ?? LATE) - (other.startMs ?? LATE) ||
    (one.endMs ?? LATE) - (other.endMs ?? LATE) ||
    one.id.length - other.id.length ||
    (one.id < other.id ? -1 : 1)
  );
}

/** By start, but never before the parent, whose clock may differ. Ties go in tree order. */
function inExecutionOrder(
  spans: Draft[],
  ordered: boolean,
  parentOf: DraftTree['parentOf'],
): Draft[] {
  const isTimed = spans.every((span) => span.startMs !== undefined);
  const position = new Map(ordered && !isTimed ? spans.map((span, index) => [span, index]) : []);
  const children = groupBy(ordered ? spans : spans.toSorted(byStartThenId), parentOf);
  const visited: { span: Draft; start: number }[] = [];
  const pending = (children.get(undefined) ?? []).map((span) => ({ span, start: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const start = Math.max(next.start, position.get(next.span) ?? next.span.startMs ?? 0);
    visited.push({ span: next.span, start });
    for (const span of children.get(next.span)?.reverse() ?? []) pending.push({ span, start });
  }
  return visited.sort((one, other) => one.start - other.start).map(({ span }) => span);
}
