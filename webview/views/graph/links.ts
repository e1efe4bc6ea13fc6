// The run's edges as they join the visible boxes.
import type { Outline } from '../../../src/editor/protocol';
import { groupBy } from '../../group-by';
import type { Tree } from '../tree';
import type { Box } from './visible';

export interface Link {
  from: Box;
  to: Box;
  /** `order` only says that one ran after the other. */
  kind: 'data' | 'control' | 'order';
}

/** A router that everything passes through would otherwise join everything to everything. */
const MAX_THROUGH_HIDDEN = 6;

/** The box that stands for each span: its own, or that of the group that it is folded into. */
export function boxesBySpan({ spans }: Outline, tree: Tree, boxes: Box[]): Map<string, Box> {
  const own = new Map(boxes.map((box) => [box.item, box]));
  const standsFor = new Map<string, Box>();
  for (const { id, parentId } of spans) {
    let item = tree.byId.get(id);
    const around = standsFor.get(parentId ?? '');
    if (!item && around?.folded) standsFor.set(id, around);
    while (item && !own.has(item)) item = item.parent;
    const box = item && own.get(item);
    if (box) standsFor.set(id, box);
  }
  return standsFor;
}

/** Every link between boxes. An edge through hidden plumbing joins the boxes on either side. */
export function linksOf({ spans, edges }: Outline, standsFor: Map<string, Box>): Link[] {
  const incoming = groupBy(edges, ({ to }) => to);
  const behindHidden = new Map<string, Box[]>();
  const links = new Map<string, Link>();
  for (const { id } of spans) {
    const to = standsFor.get(id);
    const sources = (incoming.get(id) ?? []).flatMap((edge) => {
      const own = standsFor.get(edge.from);
      const boxes = own ? [own] : (behindHidden.get(edge.from) ?? []);
      return boxes.map((from) => ({ from, isControl: edge.kind === 'control' }));
    });
    if (!to) {
      const boxes = new Set(sources.map(({ from }) => from));
      behindHidden.set(id, [...boxes].slice(-MAX_THROUGH_HIDDEN));
      continue;
    }
    for (const { from, isControl } of sources) {
      const key = `${from.item.id}\n${to.item.id}`;
      if (from === to || (links.has(key) && !isControl)) continue;
      links.set(key, { from, to, kind: isControl ? 'control' : 'data' });
    }
  }
  return [...links.values()].filter((link) => siblingsOf(link) !== undefined);
}

/** The two boxes in one frame that a link runs between, provided that it runs forward. */
function siblingsOf(link: Link): [Box, Box] | undefined {
  for (let from: Box | undefined = link.from; from; from = from.parent) {
    for (let to: Box | undefined = link.to; to; to = to.parent) {
      if (from.parent !== to.parent) continue;
      return from.item.order < to.item.order ? [from, to] : undefined;
    }
  }
  return undefined;
}

/**
 * The links that shape the layout. One that a longer way already implies is left out, since long
 * edges tangle the picture and dominate the cost. It is drawn when one of its ends is selected.
 */
export function skeletonOf(boxes: Box[], links: Link[]): Link[] {
  const lifted = links.flatMap((link) => {
    const [from, to] = siblingsOf(link) ?? [];
    return from && to ? [{ link, from, to }] : [];
  });
  const incoming = groupBy(lifted, ({ to }) => to);
  const feeding = new Set(lifted.map(({ from }) => from));
  const earlier = new Map<Box, Set<Box>>();
  const skeleton: Link[] = [];
  for (const siblings of groupBy(boxes, ({ parent }) => parent).values()) {
    let before: Box | undefined;
    for (const [index, box] of siblings.entries()) {
      const previous = siblings[index - 1];
      if (previous && !overlap(previous, box)) before = previous;
      const arriving = (incoming.get(box) ?? []).toSorted(nearestFirst);
      const isSource = feeding.has(box) && box.item.calls === 0;
      if (before && arriving.length === 0 && !isSource) {
        arriving.push({ link: { from: before, to: box, kind: 'order' }, from: before, to: box });
      }
      const reached = new Set<Box>();
      for (const { link, from } of arriving) {
        if (reached.has(from)) continue;
        skeleton.push(link);
        for (const source of [from, ...(earlier.get(from) ?? [])]) reached.add(source);
      }
      earlier.set(box, reached);
    }
  }
  return skeleton.toSorted((a, b) => a.from.item.order - b.from.item.order);
}

function nearestFirst(a: { link: Link; from: Box }, b: { link: Link; from: Box }): number {
  return (
    b.from.item.order - a.from.item.order ||
    b.link.from.item.order - a.link.from.item.order ||
    a.link.to.item.order - b.link.to.item.order
  );
}

function overlap({ item: { span: first } }: Box, { item: { span: second } }: Box): boolean {
  if (first?.startMs === undefined || second?.startMs === undefined) return false;
  // Clocks are coarse, so steps that merely touch ran one after the other.
  return second.startMs < first.startMs + (first.durationMs ?? 0) - 1;
}
