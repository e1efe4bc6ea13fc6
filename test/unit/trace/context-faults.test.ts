import { expect, test } from 'vitest';
import { applyChange } from '../../../src/apis/apply';
import { traceFromJson } from '../../../src/formats/read';
import { contextFaultsOf } from '../../../src/trace/context-faults';
import { rulesBearingOn } from '../../../src/trace/rules';
import { toolCall } from '../../support/scripted-model';
import { llmSpan, spansOf, toolSpan } from '../../support/spans';
import { assistant, calling, result, system, tool, user } from '../../support/transcripts';

function lastCallOf(file) {
  const [trace] = traceFromJson(file).traces;
  const span = trace.spans.findLast(({ call }) => call);
  const faults = contextFaultsOf(trace, span);
  const cured = ({ cure }) => applyChange(span.call.request, cure).request;
  return { trace, span, faults, likely: faults.filter(({ isLikely }) => isLikely), cured };
}
const inPrompt = (text) => lastCallOf({ messages: [system(text), user('Hello'), assistant('Hi')] });

const asked = user('When is high tide?');
const lookUp = (id = 'c1') => calling(toolCall(id, 'tides', { port: 'Leith' }));
const TABLE = 'High water at Leith is at 06:12. Low water follows at 12:31. The range is 4.1 m.';

test('a forced tool is a likely fault only once the model can but repeat itself', () => {
  const request = { tools: [tool('tides')], tool_choice: 'required' };
  const first = lastCallOf({ ...request, messages: [asked, lookUp()] });
  expect(first.faults).toMatchObject([{ kind: 'parameter', isLikely: false }]);
  const messages = [asked, lookUp(), result('c1', TABLE), lookUp('c2')];
  const { likely, cured } = lastCallOf({ ...request, messages });
  expect(cured(likely[0]).parameters).toEqual({});
});

test('a reply that was cut is blamed on its limit, but a one-word label is not', () => {
  const cut = (reply, max_tokens) =>
    lastCallOf(spansOf(llmSpan({ messages: [asked], max_tokens }, assistant(reply), 'length')));
  const { likely, cured } = cut('High water at Leith is', 6);
  expect(cured(likely[0]).parameters.max_tokens).toBe(2048);
  expect(cut('yes', 1).faults).toEqual([]);
});

test('a stop sequence is likely at fault where the reply breaks off', () => {
  const stopped = (reply) => lastCallOf({ stop: ['\n'], messages: [asked, assistant(reply)] });
  expect(stopped('The times are:').likely).toMatchObject([
    { cure: { parameters: { stop: null } } },
  ]);
  expect(stopped('At six.').likely).toEqual([]);
});

const afterTheTool = (messages, before = [system('Be brief. Give times in UTC.'), asked]) =>
  lastCallOf(
    spansOf(
      llmSpan({ messages: before }, lookUp()),
      toolSpan('tides', { port: 'Leith' }, TABLE),
      llmSpan({ messages }, assistant('No idea.')),
    ),
  );
const prompt = system('Be brief. Give times in UTC.');

test.each([
  ['the system prompt', [asked, lookUp(), result('c1', TABLE)], 'UTC'],
  ['part of the system prompt', [system('Be brief.'), asked, lookUp(), result('c1', TABLE)], 'UTC'],
  ['earlier turn', [prompt, lookUp(), result('c1', TABLE)], 'high tide?'],
  ['was not given it', [prompt, asked, lookUp(), result('c1', '')], '06:12'],
  ['only 19 of', [prompt, asked, lookUp(), result('c1', 'High water at Leith...')], '4.1 m'],
  ['[object Object]', [prompt, asked, lookUp(), result('c1', '[object Object]')], '06:12'],
])('what a call lost is found and put back: %s', (words, messages, restored) => {
  const { likely, cured } = afterTheTool(messages);
  expect(likely.map(({ sentence }) => sentence)).toEqual([expect.stringContaining(words)]);
  expect(JSON.stringify(cured(likely[0]).messages)).toContain(restored);
});

test('of a very long run, only the turns that a request could hold are put back', () => {
  const calls = Array.from({ length: 300 }, (_, at) =>
    llmSpan({ messages: [prompt, user(`Question ${at}?`)] }, assistant(`Answer ${at}.`)),
  );
  const restored = lastCallOf(spansOf(...calls)).faults[0].cure.restore.map(({ text }) => text);
  expect([restored[0], restored.at(-1)]).toEqual(['Question 99?', 'Answer 298.']);
});

test('a hand-off to an agent with its own prompt has lost nothing', () => {
  const messages = [system('You check sums.'), asked, lookUp(), result('c1', TABLE)];
  expect(afterTheTool(messages).faults).toEqual([]);
});

test.each([
  ['The tide table:\n{table}', 'template_hole'],
  ['You are helping {{ user.name }} with a berth.', 'template_hole'],
  ['Today is ${date}.', 'template_hole'],
  ['Harbour: %(harbour)s', 'template_hole'],
  ['Boat: <harbour.Boat object at 0x7f3a2c>', 'bad_value'],
  ['Notes: [object Promise]', 'bad_value'],
  ['The fee is undefined.', 'bad_value'],
  ['The cafÃ© opens at six.', 'bad_value'],
])('%j is a likely fault', (text, kind) => {
  expect(inPrompt(text).likely).toMatchObject([{ kind }]);
});

test.each([
  'Use this format:\n\nPort: {port}\nTime: {time}',
  'Call GET /ports/{id} for one port.',
  'In Python, write `f"{name}"`.\n```js\nconsole.log(`${tide}`, "[object Object]")\n```',
  'The area is \\frac{base}{two}.',
  'Return {"port": "Leith"}.',
  'Why does my page show [object Object]?',
  'Signed overflow is undefined behaviour.',
])('%j is meant as it is written', (text) => {
  expect(inPrompt(text).faults).toEqual([]);
});

test('a hole is filled from the chain that held its value', () => {
  const chain = {
    name: 'chain',
    attributes: { 'input.value': { question: 'When is high tide?' } },
  };
  const call = llmSpan({ messages: [user('Q: {question}')] }, assistant('Ask away.'));
  const { likely, cured } = lastCallOf(spansOf(chain, call));
  expect(cured(likely[0]).messages[0].text).toBe('Q: When is high tide?');
});

test("a schema's enum is cured by widening it, or by dropping the value that was chosen", () => {
  const unit = { enum: ['feet', 'fathoms'], description: 'Either "feet" or "metres".' };
  const { faults, cured } = lastCallOf({
    tools: [tool('depth', 'Sounds the depth.', { unit })],
    messages: [user('Depth in metres?'), calling(toolCall('c1', 'depth', { unit: 'feet' }))],
  });
  expect(faults[0]).toMatchObject({ isLikely: true, sentence: expect.stringMatching(/"metres"/) });
  const enums = faults.map((fault) => cured(fault).tools[0].parameters.properties.unit.enum);
  expect(enums).toEqual([undefined, ['fathoms']]);
});

test("a limit behind a reference in the reply's schema is found", () => {
  const $defs = { Note: { type: 'string', maxLength: 13 } };
  const schema = { type: 'object', properties: { note: { $ref: '#/$defs/Note' } }, $defs };
  const { likely, cured } = lastCallOf({
    response_format: { type: 'json_schema', json_schema: { name: 'log', schema } },
    messages: [asked, assistant('{"note": "High water is"}')],
  });
  const { json_schema } = cured(likely[0]).parameters.response_format;
  expect(json_schema.schema.$defs).toEqual({ Note: { type: 'string' } });
});

test('the rules that bear on an action come first, for its tool as for its call', () => {
  const rules = `You run a marina. Greet every skipper warmly.

# Berths
A berth may be changed only when the harbour master agrees. Berths are numbered.

# Fuel
Never sell fuel after dusk.`;
  const move = calling(toolCall('c1', 'update_berth', { berth: 'B4' }));
  const { trace } = lastCallOf({
    messages: [system(rules), user('Move me, please.'), move, result('c1', 'Done')],
  });
  for (const span of trace.spans.filter(({ kind }) => kind === 'llm' || kind === 'tool')) {
    expect(rulesBearingOn(trace, span).map(({ piece }) => piece.text)).toEqual([
      'A berth may be changed only when the harbour master agrees.',
      'Berths are numbered.',
    ]);
  }
});

test('a rule is found by another form of its words, and by the reason that the agent gave', () => {
  const rules = `Never sell fuel after dusk.
Only members may store a bag.
A berth may be cancelled only in a storm.
A berth may be cancelled only with insurance.`;
  const firstRule = (name: string, ...before: object[]) => {
    const call = calling(toolCall('c1', name, { fuel_id: 'B4' }));
    const { trace, span } = lastCallOf({
      messages: [system(rules), user('Hello'), ...before, call],
    });
    return rulesBearingOn(trace, span)[0]?.piece.text;
  };
  expect(firstRule('take_baggage')).toBe('Only members may store a bag.');
  expect(firstRule('cancel', assistant('You have insurance. Shall I?'), user('Yes'))).toBe(
    'A berth may be cancelled only with insurance.',
  );
});
