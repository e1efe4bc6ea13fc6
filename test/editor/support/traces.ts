// Small traces for the journeys, written as the tools that people use would write them.
import fs from 'node:fs';
import path from 'node:path';
import { toolCall } from '../../support/scripted-model';
import { ROOT } from './editors';

export const exampleFile = (name: string) =>
  fs.readFileSync(path.join(ROOT, 'examples/refund-agent', name), 'utf8');

const turn = (index: number, result: string) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: [toolCall(`call_${index}`, 'read_shelf', { shelf: index })],
  },
  { role: 'tool', tool_call_id: `call_${index}`, content: result },
];

/** An agent that reads one shelf a turn. It has twice as many spans as turns, and one more. */
export function stocktake(
  turns: number,
  resultOf = (index: number) => `Shelf ${index} holds ${index * 3} jars.`,
) {
  return {
    model: 'counter',
    messages: [
      { role: 'system', content: 'You count stock. Read every shelf once.' },
      { role: 'user', content: 'How many jars are in the cellar?' },
      ...Array.from({ length: turns }, (_, index) => turn(index + 1, resultOf(index + 1))).flat(),
      { role: 'assistant', content: 'The cellar holds 12 jars.' },
    ],
  };
}

interface OtlpStep {
  id: string;
  parent?: string;
  name: string;
  kind: 'AGENT' | 'CHAIN' | 'LLM' | 'TOOL' | 'RETRIEVER';
  /** Start and end, in milliseconds. */
  at: [number, number];
  input?: string;
  output?: string;
  error?: string;
  documents?: string[];
  run?: number;
}

/** OTLP with OpenInference attributes. */
export function otlp(steps: OtlpStep[]) {
  const nanos = (ms: number) => `${1_760_000_000_000 + ms}000000`;
  const spans = steps.map((step) => {
    const { id, parent, name, kind, at, input, output, error, documents = [], run = 1 } = step;
    const messages = {
      'llm.model_name': 'counter',
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.content': input,
      'llm.output_messages.0.message.role': 'assistant',
      'llm.output_messages.0.message.content': output,
    };
    const content = kind === 'LLM' ? messages : { 'input.value': input, 'output.value': output };
    const retrieved = documents.map((text, index) => [
      `retrieval.documents.${index}.document.content`,
      text,
    ]);
    const attributes = [
      ...Object.entries({ 'openinference.span.kind': kind, ...content }),
      ...retrieved,
    ]
      .filter(([, value]) => value !== undefined)
      .map(([key, stringValue]) => ({ key, value: { stringValue } }));
    return {
      traceId: String(run).padStart(32, '0'),
      spanId: id,
      parentSpanId: parent,
      name,
      startTimeUnixNano: nanos(at[0]),
      endTimeUnixNano: nanos(at[1]),
      attributes,
      status: error ? { code: 2, message: error } : {},
    };
  });
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
}

const TIDE = 'High water at Kelmouth pier comes at 14:05 on Saturday, 4.8 metres.';
const WIND = 'A south-westerly of force 6 is expected off Kelmouth until Sunday noon.';

/** An agent with parallel tools, a framework's plumbing and one step that fed nothing. */
export const HARBOUR = otlp([
  { id: 'harbour', name: 'harbour_agent', kind: 'AGENT', at: [0, 4000] },
  { id: 'chain', parent: 'harbour', name: 'RunnableSequence', kind: 'CHAIN', at: [5, 3900] },
  { id: 'template', parent: 'chain', name: 'PromptTemplate', kind: 'CHAIN', at: [6, 8] },
  {
    id: 'tide',
    parent: 'chain',
    name: 'read_tides',
    kind: 'TOOL',
    at: [10, 900],
    input: 'Kelmouth',
    output: TIDE,
  },
  {
    id: 'wind',
    parent: 'chain',
    name: 'read_wind',
    kind: 'TOOL',
    at: [12, 1400],
    input: 'Kelmouth',
    output: WIND,
  },
  {
    id: 'audit',
    parent: 'chain',
    name: 'write_audit_log',
    kind: 'TOOL',
    at: [14, 300],
    output: 'stored',
  },
  {
    id: 'advise',
    parent: 'chain',
    name: 'advise',
    kind: 'LLM',
    at: [1500, 3700],
    input: `${TIDE}\n\n${WIND}\n\nMay I sail?`,
    output: 'Sail at 14:05.',
  },
  { id: 'parser', parent: 'chain', name: 'OutputParser', kind: 'CHAIN', at: [3710, 3712] },
  { id: 'route', parent: 'harbour', name: 'route_next', kind: 'CHAIN', at: [3910, 3912] },
]);

export const STALE_HOURS = 'The shop is closed on Mondays.';

export const bakery = (question = 'Are you open on Monday?') => ({
  model: 'baker',
  messages: [
    {
      role: 'system',
      content: `You answer for a bakery. Be brief. ${STALE_HOURS} Rye sells out early. Cards are welcome.`,
    },
    { role: 'user', content: question },
    { role: 'assistant', content: 'Closed that day, sorry.' },
  ],
});

/** A script that plays both the bakery's model and the judge of its answers. */
export function bakeryModel(prompt: string) {
  const judged = prompt.split('<new_output')[1];
  if (judged === undefined)
    return prompt.includes(STALE_HOURS) ? 'Closed that day, sorry.' : 'Yes, from seven.';
  const otherwise = judged.includes('from seven') ? 'corrected' : 'neither';
  return JSON.stringify({
    reason: '',
    verdict: judged.includes('Closed') ? 'same_fault' : otherwise,
  });
}
