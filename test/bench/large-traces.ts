// Large synthetic traces whose model calls repeat their history, as real ones do.

export interface Shape {
  agents: number;
  turns: number;
  vocabulary: 'gen-ai' | 'openinference';
  /** Each turn pastes a retrieved passage into a fresh prompt, so only content links them. */
  retrieves?: boolean;
}

interface Turn {
  role: string;
  text?: string;
  call?: { id: string; query: string };
  answers?: string;
}

function writer() {
  let seed = 7;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const word = () =>
    String.fromCharCode(...Array.from({ length: 3 + below(6) }, () => 97 + below(26)));
  const words = Array.from({ length: 4000 }, word);
  const sentence = () =>
    `${Array.from({ length: 12 }, () => words[below(words.length)]).join(' ')}.`;
  return (sentences: number) => Array.from({ length: sentences }, sentence).join(' ');
}

function genAiMessage({ role, text, call, answers }: Turn) {
  const asked = call && {
    type: 'tool_call',
    id: call.id,
    name: 'find',
    arguments: { query: call.query },
  };
  const answered = answers && { type: 'tool_call_response', id: answers, response: text };
  return { role, parts: [asked ?? answered ?? { type: 'text', content: text }] };
}

function indexedMessages(prefix: string, turns: Turn[]) {
  const entries = turns.flatMap(({ role, text, call, answers }, index) =>
    Object.entries({
      role,
      content: text,
      tool_call_id: answers,
      'tool_calls.0.tool_call.id': call?.id,
      'tool_calls.0.tool_call.function.name': call && 'find',
      'tool_calls.0.tool_call.function.arguments': call && JSON.stringify({ query: call.query }),
    }).flatMap(([key, value]) => (value ? [[`${prefix}.${index}.message.${key}`, value]] : [])),
  );
  return Object.fromEntries(entries);
}

const VOCABULARIES = {
  'gen-ai': {
    agent: { 'gen_ai.operation.name': 'invoke_agent' },
    call: (history: Turn[], reply: Turn) => ({
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': JSON.stringify(history.map(genAiMessage)),
      'gen_ai.output.messages': JSON.stringify([genAiMessage(reply)]),
    }),
    tool: (id: string, query: string, result: string) => ({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'find',
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': JSON.stringify({ query }),
      'gen_ai.tool.call.result': result,
    }),
  },
  openinference: {
    agent: { 'openinference.span.kind': 'AGENT' },
    call: (history: Turn[], reply: Turn) => ({
      'openinference.span.kind': 'LLM',
      ...indexedMessages('llm.input_messages', history),
      ...indexedMessages('llm.output_messages', [reply]),
    }),
    tool: (_id: string, query: string, result: string) => ({
      'openinference.span.kind': 'TOOL',
      'tool.name': 'find',
      'input.value': JSON.stringify({ query }),
      'output.value': result,
    }),
  },
};

export function largeTrace({ agents, turns, vocabulary, retrieves }: Shape): string {
  const prose = writer();
  const say = VOCABULARIES[vocabulary];
  const spans: object[] = [];
  const add = (parentSpanId: string, name: string, values: Record<string, string>) => {
    const spanId = (spans.length + 1).toString(16).padStart(16, '0');
    const nanos = (after: number) => `${1_760_000_000_000 + spans.length * 4 + after}000000`;
    const attributes = Object.entries(values).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    }));
    const times = {
      startTimeUnixNano: nanos(0),
      endTimeUnixNano: nanos(name === 'agent' ? turns * 8 + 6 : 3),
    };
    spans.push({ traceId: 'c'.repeat(32), spanId, parentSpanId, name, ...times, attributes });
    return spanId;
  };
  const system = { role: 'system', text: prose(20) };
  let report = prose(2);
  for (let agent = 0; agent < agents; agent += 1) {
    const parent = add('', 'agent', say.agent);
    let history: Turn[] = [system, { role: 'user', text: `Go on from here. ${report}` }];
    for (let turn = 0; turn < turns; turn += 1) {
      const [id, query, text] = [`call_${agent}_${turn}`, prose(1), prose(retrieves ? 48 : 12)];
      const reply = retrieves
        ? { role: 'assistant', text: query }
        : { role: 'assistant', call: { id, query } };
      add(parent, 'chat', say.call(history, reply));
      add(parent, 'find', say.tool(id, query, text));
      history = retrieves
        ? [system, { role: 'user', text: `Passages:\n${text}\nWhat next?` }]
        : [...history, reply, { role: 'tool', text, answers: id }];
    }
    report = prose(2);
    add(parent, 'chat', say.call(history, { role: 'assistant', text: report }));
  }
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
}
