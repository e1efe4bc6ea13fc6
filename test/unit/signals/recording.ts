import { traceFromJson } from '../../../src/formats/read';

interface Outcome {
  /** Flags the span as failed. A colon divides the exception's type from its message. */
  error?: string;
  parent?: string;
}

export interface Use extends Outcome {
  name: string;
  /** Text is recorded as it is, so that it can be malformed. */
  args: object | string;
  result?: unknown;
}

const text = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });
const attributesOf = (values: Record<string, unknown>) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
    }));

/** A tool definition whose parameters are all required. */
export const toolOf = (name: string, properties: Record<string, object>) => ({
  type: 'function',
  name,
  parameters: { type: 'object', properties, required: Object.keys(properties) },
});

/** Writes a run as an instrumented agent would export it. Each step returns its span ids. */
export function record(question: string, tools: object[] = [], system = 'Help the customer.') {
  const spans: object[] = [];
  const history: object[] = [text('system', system), text('user', question)];

  function step(name: string, attributes: Record<string, unknown>, outcome: Outcome = {}) {
    const { error, parent } = outcome;
    const spanId = (spans.length + 1).toString(16).padStart(16, '0');
    const [type, ...message] = error?.split(': ') ?? [];
    const exception = { 'exception.type': type, 'exception.message': message.join(': ') };
    spans.push({
      traceId: 'cd'.repeat(16),
      spanId,
      parentSpanId: parent,
      name,
      startTimeUnixNano: `${1_700_000_000_000 + spans.length * 10}000000`,
      endTimeUnixNano: `${1_700_000_000_005 + spans.length * 10}000000`,
      attributes: attributesOf(attributes),
      status: error ? { code: 2, message: error } : {},
      events: error ? [{ name: 'exception', attributes: attributesOf(exception) }] : [],
    });
    return spanId;
  }

  function chat(reply: object | undefined, finish: string, outcome?: Outcome) {
    const attributes = {
      'gen_ai.operation.name': 'chat',
      'gen_ai.tool.definitions': tools.length > 0 ? tools : undefined,
      'gen_ai.input.messages': history,
      'gen_ai.output.messages': reply && [{ ...reply, finish_reason: finish }],
    };
    const id = step('chat', attributes, outcome);
    if (reply) history.push(reply);
    return id;
  }

  /** One model call that asks for these tools, then their executions. */
  function use(...uses: Use[]) {
    const parts = uses.map(({ name, args }, index) => {
      return { type: 'tool_call', id: `call_${spans.length}_${index}`, name, arguments: args };
    });
    const call = chat({ role: 'assistant', parts }, 'tool_calls');
    const executions = uses.map(({ name, args, result, ...outcome }, index) => {
      const { id } = parts[index]!;
      const response = result ?? outcome.error;
      history.push({ role: 'tool', parts: [{ type: 'tool_call_response', id, response }] });
      const attributes = {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': name,
        'gen_ai.tool.call.id': id,
        'gen_ai.tool.call.arguments': args,
        'gen_ai.tool.call.result': result,
      };
      return step(`execute_tool ${name}`, attributes, outcome);
    });
    return { call, tool: executions[0]!, executions };
  }

  function retrieve(query: string, documents: string[], outcome: Outcome = {}) {
    if (documents.length > 0) history.push(text('user', `Context:\n${documents.join('\n')}`));
    const contents = documents.map((content, index) => {
      return [`retrieval.documents.${index}.document.content`, content];
    });
    const attributes = {
      'openinference.span.kind': 'RETRIEVER',
      'input.value': query,
      'output.value': outcome.error ? undefined : { documents },
      ...Object.fromEntries(contents),
    };
    return step('retrieve', attributes, outcome);
  }

  return {
    step,
    use,
    retrieve,
    user: (words: string) => void history.push(text('user', words)),
    reply: (words: string, finish = 'stop') => chat(text('assistant', words), finish),
    failCall: (error: string) => chat(undefined, 'error', { error }),
    trace: () => traceFromJson({ resourceSpans: [{ scopeSpans: [{ spans }] }] }).traces[0]!,
  };
}

export type Recording = ReturnType<typeof record>;
