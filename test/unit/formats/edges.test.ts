import { expect, test } from 'vitest';
import { asks, assistant, chat, edgesOf, otlp, readOne, result, span, user } from './build';

const WARRANTY = 'Carbon frames carry a warranty of six years from the day that they are sold.';
const HOURS = 'The workshop takes bookings on weekdays and closes early on the last Friday.';
const FOOTER = 'These results are supplied by the search service with no promise of any kind.';

/** Steps given as `id: [input, output]`. */
function graph(steps: Record<string, unknown[]>, kind = 'data') {
  const nodes = Object.entries(steps).map(([id, [input, output]]) => ({
    id,
    name: id,
    input,
    output,
  }));
  return edgesOf(readOne({ nodes }), kind);
}

test.each([
  ['in a larger prompt', [{ text: WARRANTY }], `Use this.\n- ${WARRANTY}\nIs mine covered?`],
  [
    'in another case and wrapping',
    WARRANTY,
    `> ${WARRANTY.toUpperCase().replaceAll(' A ', '\n> A ')}`,
  ],
  ['in part', `${HOURS} ${WARRANTY}`, 'Known: a warranty of six years from the day'],
  [
    'as a Python repr',
    { frame: 'carbon', years: 6, labour: 'included' },
    "Facts: {'frame': 'carbon', 'years': 6, 'labour': 'included'}",
  ],
  [
    'as JSON inside a prompt',
    'Six years\nfor carbon frames\nand two for wheels',
    'See {"t": "Six years\\nfor carbon frames\\nand two for wheels"}',
  ],
  ['as an identifier', { order: 'B-77310', note: WARRANTY }, 'Cancel order B-77310 now.'],
  ['as a short label', 'billing', { queue: 'billing' }],
  ['as a short value in a sentence', { town: 'Gothenburg' }, 'The customer lives in Gothenburg.'],
  [
    'in a script without spaces',
    '碳纤维车架保修期为六年整',
    '资料：碳纤维车架保修期为六年整。请回答',
  ],
])('follows content that is passed on %s', (_, output, input) => {
  expect(
    graph({
      find: ['a query', output],
      clock: [null, 'It is a little after nine in the morning.'],
      reply: [input, null],
    }),
  ).toEqual(['find>reply']);
});

test('boilerplate makes no edge', () => {
  const search = (found: string) => [null, `${found} ${FOOTER}`];
  const steps = {
    a: search(WARRANTY),
    b: search(HOURS),
    c: search('Nothing.'),
    reply: [`${WARRANTY} ${FOOTER}`, null],
    other: [`Note: ${FOOTER}`, null],
  };
  expect(graph(steps)).toEqual(['a>reply']);
});

test('a step that only echoes outside text is not its source', () => {
  expect(
    graph({
      search: [WARRANTY, { query: WARRANTY, hits: [] }],
      reply: [`Question: ${WARRANTY}`, null],
    }),
  ).toEqual([]);
});

test('a few common words make no edge', () => {
  expect(
    graph({
      a: [null, 'We do this in order to be sure of the fit.'],
      b: ['Ask in order to be sure about colours.', null],
    }),
  ).toEqual([]);
});

test('relayed content leads through each step that passed it on', () => {
  const steps = {
    find: [null, [WARRANTY]],
    format: [[WARRANTY], `1. ${WARRANTY}`],
    reply: [`Context: 1. ${WARRANTY}`, null],
  };
  expect(graph(steps)).toEqual(['find>format', 'format>reply']);
});

test('a step that was still running is no source', () => {
  const spans = [
    span('slow', 0, { 'output.value': WARRANTY }, { lasts: 9 }),
    span('quick', 1, { 'input.value': WARRANTY }),
  ];
  expect(edgesOf(readOne(otlp(...spans)), 'data')).toEqual([]);
});

test('content is followed in a run of megabytes', () => {
  const filler = (n: number) =>
    Array.from({ length: 900 }, (_, m) => `Filler line ${n} by ${m} says nothing more.`).join(' ');
  const steps = Object.fromEntries(
    Array.from({ length: 70 }, (_, n) => [
      `s${n}`,
      [null, `${filler(n)} ${n === 40 ? WARRANTY : ''}`],
    ]),
  );
  expect(graph({ ...steps, reply: [`Mind that ${WARRANTY}`, null] })).toEqual(['s40>reply']);
});

test('nodes that are each handed the whole state link only to what is new in it', () => {
  const node = (id: string, at: number, state: string[], wrote: string) => [
    span(id, at, { 'input.value': state }, { lasts: 2 }),
    span(`${id}-work`, at + 1, { 'output.value': wrote }, { parentSpanId: id }),
  ];
  const spans = [
    node('a', 0, [], WARRANTY),
    node('b', 3, [WARRANTY], HOURS),
    node('c', 6, [WARRANTY, HOURS], ''),
  ];
  expect(edgesOf(readOne(otlp(...spans.flat())), 'data')).toEqual(['a-work>b', 'b-work>c']);
});

test('a router leads to the step that it names', () => {
  const steps = { route: ['Help', { next: 'repairs' }], sales: [], repairs: [] };
  expect(graph(steps, 'control')).toEqual(['route>repairs']);
});

test('parallel nodes of a graph both connect', () => {
  const node = (id: string, at: number, step: number) =>
    span(id, at, { metadata: { langgraph_step: step } });
  const trace = readOne(
    otlp(node('join', 4, 3), node('left', 2, 2), node('right', 2, 2), node('plan', 0, 1)),
  );
  expect(edgesOf(trace, 'control')).toEqual(['left>join', 'plan>left', 'plan>right', 'right>join']);
});

test('a sub-agent is linked to its caller at both ends', () => {
  const task = 'Find out how long the warranty on a carbon frame lasts.';
  const asked = asks(['c', 'expert', JSON.stringify({ task })]);
  const trace = readOne(
    otlp(
      span('ask', 0, chat([user('Hi')], asked)),
      span(
        'tool',
        2,
        { 'gen_ai.tool.name': 'expert', 'gen_ai.tool.call.result': WARRANTY },
        { lasts: 3 },
      ),
      span('inner', 3, chat([user(task)], assistant(WARRANTY)), { parentSpanId: 'tool' }),
      span('answer', 6, chat([user('Hi'), asked, result('c', WARRANTY)], assistant('Six years.'))),
    ),
  );
  expect(edgesOf(trace, 'data')).toEqual([
    'ask>answer',
    'ask>inner',
    'inner>answer',
    'tool>answer',
  ]);
});
