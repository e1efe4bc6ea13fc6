import ELK from 'elkjs';
import { expect, test } from 'vitest';
import type { Outline, SpanSummary } from '../../../src/editor/protocol';
import { plumbingOf, upstreamOf } from '../../../webview/views/filter';
import { elkGraphOf, layoutFrom } from '../../../webview/views/graph/layout';
import { boxesBySpan, linksOf, skeletonOf } from '../../../webview/views/graph/links';
import { untangled } from '../../../webview/views/graph/untangle';
import { openAtFirst, visibleBoxes } from '../../../webview/views/graph/visible';
import { buildTree, withStretches } from '../../../webview/views/tree';

const span = (id: string, kind: SpanSummary['kind'], parentId: string | null = null, more = {}) =>
  ({ id, name: id, kind, parentId, status: 'ok', preview: '', ...more }) as SpanSummary;

/** `a>b` is a data edge and `a!b` a control edge. */
function outlineOf(spans: SpanSummary[], edges: string[] = []) {
  const parsed = edges.map((edge) => {
    const [from, to] = edge.split(/[>!]/);
    return { from, to, kind: edge.includes('!') ? 'control' : 'data' };
  });
  return { spans, edges: parsed } as Outline;
}

function draw(outline: Outline, { pinned = [] as string[], folded = [] as string[] } = {}) {
  const plumbing = plumbingOf(outline);
  const tree = withStretches(
    untangled(
      buildTree(outline.spans, (id) => !plumbing.has(id)),
      outline.edges,
    ),
  );
  const open = openAtFirst(tree);
  const boxes = visibleBoxes(
    tree,
    (item) => open.has(item) && !folded.includes(item.id),
    new Set(pinned),
  );
  const standsFor = boxesBySpan(outline, tree, boxes);
  const skeleton = skeletonOf(boxes, linksOf(outline, standsFor));
  const links = skeleton.map(({ from, to, kind }) => `${from.item.id} ${kind} ${to.item.id}`);
  return { boxes, skeleton, standsFor, links, ids: boxes.map(({ item }) => item.id) };
}

function loop(turns: number) {
  const indexes = Array.from({ length: turns }, (_, index) => index);
  return outlineOf(
    indexes.flatMap((index) => [span(`call${index}`, 'llm'), span(`tool${index}`, 'tool')]),
    indexes.flatMap((index) => [
      `call${index}!tool${index}`,
      ...(index > 0 ? [`tool${index - 1}>call${index}`, `call${index - 1}>call${index}`] : []),
    ]),
  );
}

test('an edge that a longer way implies does not shape the layout', () => {
  expect(draw(loop(2)).links).toEqual([
    'call0 control tool0',
    'tool0 data call1',
    'call1 control tool1',
  ]);
});

test('a run of 20,000 spans opens with few cards, its end among them, and loses no span', () => {
  const { ids, standsFor } = draw(loop(10_000));
  expect(ids.length).toBeLessThan(100);
  expect(ids).toContain('call9999');
  expect(standsFor.size).toBe(20_000);
});

test('a chain 20,000 deep is drawn', () => {
  const spans = Array.from({ length: 20_000 }, (_, index) =>
    span(`s${index}`, 'agent', index ? `s${index - 1}` : null),
  );
  const { ids, standsFor } = draw(outlineOf(spans));
  expect(ids.length).toBeLessThan(100);
  expect(standsFor.size).toBe(20_000);
});

test('a fold never hides a suspect', () => {
  const { ids, boxes } = draw(loop(500), { pinned: ['tool123'] });
  expect(ids).toContain('tool123');
  expect(ids).not.toContain('tool124');
  expect(boxes.find(({ item }) => item.id === 'tool123')?.parent?.folded).toBe(199);
});

const PIPELINE = outlineOf(
  [
    span('agent', 'agent'),
    span('chain', 'other', 'agent'),
    span('facts', 'other', 'chain'),
    span('search', 'retrieval', 'chain'),
    span('template', 'other', 'chain'),
    span('answer', 'llm', 'chain'),
    span('parser', 'other', 'chain', { status: 'error' }),
    span('router', 'other', 'agent'),
    span('mail', 'tool'),
  ],
  ['search>template', 'template>answer', 'facts>answer', 'answer>parser', 'answer>mail'],
);

test('plumbing is bridged, but a step that failed or brought in context stays', () => {
  const { ids, links } = draw(PIPELINE);
  expect(ids).toEqual(['agent', 'facts', 'search', 'answer', 'parser', 'mail']);
  expect(links).toContain('search data answer');
});

test('a folded agent takes over the edges of its steps', () => {
  expect(draw(PIPELINE, { folded: ['agent'] }).links).toEqual(['agent data mail']);
});

test('model calls recorded beside their agent are drawn in line with its tools', () => {
  const spans = [
    span('agent', 'agent'),
    span('plan', 'llm'),
    span('tool', 'tool', 'agent'),
    span('answer', 'llm'),
  ];
  const { links } = draw(outlineOf(spans, ['plan!tool', 'tool>answer']));
  expect(links).toEqual(['agent order plan', 'plan control tool', 'tool data answer']);
});

test('what fed a span includes the spans around it, and nothing later', () => {
  expect([...upstreamOf(PIPELINE, 'answer')].toSorted()).toEqual([
    'agent',
    'answer',
    'chain',
    'facts',
    'search',
    'template',
  ]);
});

test('parallel calls stand side by side in the order that they were made', async () => {
  const tools = ['e', 'a', 'd', 'b', 'c'];
  const { boxes, skeleton } = draw(
    outlineOf(
      [
        span('agent', 'agent'),
        span('plan', 'llm', 'agent'),
        ...tools.map((id) => span(id, 'tool', 'agent')),
        span('answer', 'llm', 'agent'),
      ],
      tools.toReversed().flatMap((id) => [`plan!${id}`, `${id}>answer`]),
    ),
  );
  const { places, routes } = layoutFrom(
    await new ELK().layout(elkGraphOf(boxes, skeleton)),
    boxes,
    skeleton,
  );
  const row = [...places].filter(([{ item }]) => tools.includes(item.id));
  expect(new Set(row.map(([, { y }]) => y)).size).toBe(1);
  expect(row.toSorted(([, a], [, b]) => a.x - b.x).map(([{ item }]) => item.id)).toEqual(tools);
  for (const [{ to }, route] of routes) expect(route.at(-1)?.y).toBe(places.get(to)?.y);
});
