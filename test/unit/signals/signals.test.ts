import { describe, expect, test } from 'vitest';
import { rankBySignals } from '../../../src/diagnose/signals';
import { traceFromJson } from '../../../src/formats/read';
import { PLANTED_KINDS } from './planted-runs';
import { record, toolOf, type Recording, type Use } from './recording';

const STRING = { type: 'string' };
const TOOLS = [
  toolOf('get_parcel', { parcel_id: STRING }),
  toolOf('cancel_parcel', { parcel_id: STRING }),
  toolOf('set_speed', { speed: { enum: ['slow', 'fast'] } }),
];
const PARCEL = { name: 'get_parcel', args: { parcel_id: 'P-7731' } };
const start = (tools: object[] = TOOLS) => record('Where are parcels p7731 and P-9902?', tools);

/** Each alarm as `[span id, signal]`, best first. */
function alarmsOf(run: Pick<Recording, 'trace'>) {
  return rankBySignals(run.trace())
    .filter(({ alarming }) => alarming)
    .map(({ spanId, reasons }) => [spanId, reasons[0]?.signal]);
}

/** A run of these uses, one model call each. */
function runOf(uses: Use[], tools?: object[]) {
  const run = start(tools);
  const steps = uses.map((use) => run.use(use));
  return { run, steps, alarms: alarmsOf(run), best: rankBySignals(run.trace())[0] };
}

const nodesOf = (nodes: object[]) => ({ trace: () => traceFromJson({ nodes }).traces[0]! });

test.for(['Shut at 19:10.', 'Shut at 19:10'])(
  'the expected answer %j ends a sentence once',
  (ideal) => {
    const nodes = [{ id: 'tell', kind: 'reason', input: 'When?', output: 'Shut at 18:40.' }];
    const [trace] = traceFromJson({ ideal, nodes }).traces;
    expect(rankBySignals(trace!)[0]?.reasons[0]?.sentence).toMatch(/19:10(\."|"\.)$/);
  },
);

describe('planted faults', () => {
  const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];
  const SILENT = /wrong value|outdated|figure|against the documents/;

  test.for(PLANTED_KINDS.filter(({ fixType }) => !fixType))('$name has no alarm', ({ plant }) => {
    const all = SEEDS.flatMap((seed) => rankBySignals(plant(seed).trace));
    expect(all.length).toBeGreaterThan(0);
    expect(all.filter(({ alarming, confidence }) => alarming || confidence >= 0.2)).toEqual([]);
  });

  test.for(PLANTED_KINDS.filter(({ fixType }) => fixType))('$name', ({ name, fixType, plant }) => {
    for (const seed of SEEDS) {
      const { trace, culprit } = plant(seed);
      const alarming = !SILENT.test(name);
      const leaders = rankBySignals(trace).slice(0, alarming ? 1 : 2);
      const expected = expect.objectContaining({ spanId: culprit, fixType, alarming });
      expect(leaders, `seed ${seed}`).toContainEqual(expected);
    }
  });
});

describe('errors', () => {
  test.for([
    'Error: the depot is closed',
    'Error executing tool get_parcel: depot closed',
    'KeyError: depot',
    'Command finished with exit code 2',
    '503 Service Unavailable',
    { isError: true, content: [{ type: 'text', text: 'The depot is closed.' }] },
    { output: { status: 'error', message: 'The depot is closed.' } },
  ])('%j is one, though not flagged', (result) => {
    const { alarms, steps } = runOf([{ ...PARCEL, result }]);
    expect(alarms).toEqual([[steps[0]?.tool, 'unrecovered_error']]);
  });

  test.for([
    'Error handling is covered in the second chapter.',
    'No errors were found.',
    'Command finished with exit code 0',
    { error: null, town: 'Lyon' },
    { status: 'failed', reason: 'nobody was at home' },
  ])('%j is not one', (result) => {
    expect(runOf([{ ...PARCEL, result }]).alarms).toEqual([]);
  });

  test('an outage is not mended by another parcel, or by another action on this one', () => {
    const { alarms, steps } = runOf([
      { ...PARCEL, error: 'TimeoutError: timed out' },
      { ...PARCEL, args: { parcel_id: 'P-9902' }, result: 'in Lyon' },
      { ...PARCEL, name: 'cancel_parcel', result: 'cancelled' },
    ]);
    expect(alarms).toEqual([[steps[0]?.tool, 'unrecovered_error']]);
  });

  test('a parallel call to the same tool is not a retry', () => {
    const run = start();
    const other = { ...PARCEL, args: { parcel_id: 'P-9902' }, result: 'in Lyon' };
    const { tool } = run.use({ ...PARCEL, result: 'Error: label unreadable' }, other);
    expect(alarmsOf(run)).toEqual([[tool, 'unrecovered_error']]);
  });

  test('a refusal that the user hears of and answers is only a hint', () => {
    const { run, steps, alarms } = runOf([{ ...PARCEL, result: 'Error: already delivered' }]);
    expect(alarms).toHaveLength(1);
    run.reply('It has been delivered.');
    run.user('Good, thank you.');
    run.reply('You are welcome.');
    expect(rankBySignals(run.trace())[0]).toMatchObject({
      spanId: steps[0]?.tool,
      alarming: false,
    });
  });

  test('the first comes before later ones, and wrappers are not blamed', () => {
    const run = nodesOf([
      { id: 'agent', name: 'agent', kind: 'agent', error: 'stopped' },
      { id: 'load', parent_id: 'agent', name: 'load', kind: 'tool', error: 'disk full' },
      { id: 'send', parent_id: 'agent', name: 'send', kind: 'tool', error: 'nothing to send' },
    ]);
    expect(alarmsOf(run).map(([id]) => id)).toEqual(['load', 'send']);
  });

  test('a failed model call is mended by one that answers the same, and not by the next', () => {
    const failed = { id: 'plan', name: 'plan', kind: 'reason', input: 'Plan it.', error: 'busy' };
    const later = { name: 'other model', kind: 'reason', output: 'Done.' };
    expect(alarmsOf(nodesOf([failed, { ...later, input: 'Plan it.' }]))).toEqual([]);
    expect(alarmsOf(nodesOf([failed, { ...later, input: 'Reply.' }]))).toHaveLength(1);
  });

  test('failing code is blamed on the call that wrote it, with the exception quoted', () => {
    const result = 'Traceback (most recent call last):\n  File "x", line 1\nNameError: no rows';
    const { best, steps } = runOf([{ name: 'python', args: { code: 'rows' }, result }], []);
    expect(best).toMatchObject({ spanId: steps[0]?.call, fixType: 'prompt', alarming: true });
    expect(best?.reasons[0]?.quote).toBe('NameError: no rows');
  });
});

describe('arguments', () => {
  test('a breach names its field', () => {
    const { best } = runOf([{ name: 'set_speed', args: { speed: 'warp' }, result: 'ok' }]);
    expect(best?.reasons[0]?.sentence).toMatch(/set_speed.*"speed" does not match.*slow/);
  });

  test('an integer too long for JavaScript is still an integer', () => {
    const run = record('Find 107505301260286111.', [toolOf('find', { id: { type: 'integer' } })]);
    run.use({ name: 'find', args: '{"id": 107505301260286111}', result: 'found' });
    expect(alarmsOf(run)).toEqual([]);
  });

  test('a quoted number is a fault only if the tool does not take it', () => {
    const tools = [toolOf('wait', { days: { type: 'integer' } })];
    const wait = { name: 'wait', args: { days: '2' } };
    expect(runOf([{ ...wait, result: 'done' }], tools).alarms).toEqual([]);
    const { best } = runOf([{ ...wait, error: 'TypeError: cannot add' }], tools);
    expect(best).toMatchObject({ alarming: true, fixType: 'tool_schema' });
  });

  test('a wrong tool name is mended by the right one, and not by any other call', () => {
    const wrong = { ...PARCEL, name: 'find_parcel', result: 'Error: cannot run it' };
    expect(runOf([wrong, { ...PARCEL, result: 'in Lyon' }]).alarms).toEqual([]);
    const other = { name: 'set_speed', args: { speed: 'fast' }, result: 'ok' };
    expect(runOf([wrong, other]).alarms[0]?.[1]).toBe('unknown_tool');
  });

  test('a schema that cannot be compiled proves nothing', () => {
    const tools = [toolOf('get_parcel', { parcel_id: { $ref: '#/nowhere' } })];
    expect(runOf([{ ...PARCEL, result: 'in Lyon' }], tools).alarms).toEqual([]);
  });

  test('an id may be reformatted, or taken from an earlier result', () => {
    const { alarms } = runOf([
      { ...PARCEL, result: { replaced_by: 'P-5120' } },
      { ...PARCEL, args: { parcel_id: 'P-5120' }, result: 'in Lyon' },
    ]);
    expect(alarms).toEqual([]);
  });

  test('a made-up address is a fault, but a new id, an amount or a date is not', () => {
    const { alarms, steps } = runOf(
      [
        { name: 'create_label', args: { label_id: 'L-4410' }, result: 'made' },
        { name: 'pay', args: { amount: 12_480, day: '2031-04-02' }, result: 'paid' },
        { name: 'notify', args: { recipient: 'someone@example.com' }, result: 'sent' },
      ],
      [],
    );
    expect(alarms).toEqual([[steps[2]?.call, 'invented_value']]);
  });
});

describe('searches', () => {
  test.for([{ results: [], took: 4 }, 'No results found.', '[]'])('%j is empty', (result) => {
    const { alarms, steps } = runOf([{ name: 'search', args: { query: 'customs' }, result }], []);
    expect(alarms).toEqual([[steps[0]?.tool, 'poor_retrieval']]);
  });

  test('a filter may rightly match nothing', () => {
    const filter = { name: 'search_vans', args: { depot: 'Lyon' }, result: [] };
    expect(runOf([filter], []).best).toMatchObject({ alarming: false, fixType: 'retrieval' });
  });

  test('one store with an answer is enough', () => {
    const run = start([]);
    run.retrieve('customs fees', ['Customs take a fee on every parcel from abroad.']);
    run.retrieve('customs fees', []);
    expect(alarmsOf(run)).toEqual([]);
  });
});

test('a loop may take turns between two calls', () => {
  const pair = [
    { ...PARCEL, result: 'in Lyon' },
    { name: 'set_speed', args: { speed: 'fast' }, result: 'too late' },
  ];
  expect(runOf([...pair, ...pair]).alarms).toEqual([]);
  const { alarms, steps } = runOf([...pair, ...pair, ...pair]);
  expect(alarms[0]).toEqual([steps[2]?.call, 'loop']);
});

test('a cut-off reply that was continued is no fault', () => {
  const run = start();
  const cut = run.reply('The first parcel is', 'length');
  expect(alarmsOf(run)).toEqual([[cut, 'cut_off']]);
  run.user('Continue.');
  run.reply('in Lyon.');
  expect(alarmsOf(run)).toEqual([]);
});

test('a claim is traced past its repeaters and a sign-off, however its figure is written', () => {
  const run = nodesOf([
    { id: 'rates', name: 'rates', kind: 'tool', input: 'rent', output: { rent: 1250.5 } },
    { id: 'draft', name: 'draft', kind: 'reason', input: 'Say it.', output: 'It is 1,250.50.' },
    { id: 'check', name: 'check', kind: 'reason', input: 'Check.', output: 'Yes, 1,250.50.' },
    { id: 'end', name: 'end', kind: 'reason', input: 'Close.', output: 'We are all done here.' },
  ]);
  expect(rankBySignals(run.trace())).toMatchObject([
    { spanId: 'rates', alarming: false, reasons: [{ signal: 'claim_origin' }] },
  ]);
});

test.for([
  [
    'assumption',
    'second',
    'The file is gone.\nLet us assume a flat rate.',
    'Let us assume a flat rate.',
  ],
  [
    'complaint',
    'first',
    'That page did not contain the rate.',
    'That page did not contain the rate.',
  ],
])('the %s hint quotes what the model said', ([signal, spanId, output, quote]) => {
  const run = nodesOf([
    { id: 'first', name: 'browse', kind: 'tool', input: 'rates', output: 'Welcome!' },
    { id: 'second', name: 'think', kind: 'reason', input: 'Welcome!', output },
  ]);
  const suspicion = rankBySignals(run.trace()).find((each) => each.spanId === spanId);
  expect(suspicion?.reasons).toContainEqual(expect.objectContaining({ signal, quote }));
});

test('what a program printed is traced to the call that wrote it', () => {
  const run = start([]);
  const { call } = run.use({ name: 'query', args: { sql: 'select count(*)' }, result: '418' });
  run.reply('There are 418 parcels.');
  expect(rankBySignals(run.trace())).toMatchObject([
    { spanId: call, reasons: [{ signal: 'claim_origin' }, { signal: 'written_code' }] },
  ]);
});

test('a run with no content gives no guess', () => {
  const run = nodesOf(
    ['reason', 'retrieve', 'tool', 'tool', 'tool'].map((kind) => ({ name: kind, kind })),
  );
  expect(rankBySignals(run.trace())).toEqual([]);
});
