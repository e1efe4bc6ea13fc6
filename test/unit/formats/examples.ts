// A small file of each container that the recorded samples do not cover.
import { asks, assistant, result, user } from './build';

const at = (second: number) => `2025-03-01T10:00:0${second}Z`;
const talk = [
  user('Is it ready?'),
  asks(['c', 'check', '{}']),
  result('c', 'Ready'),
  assistant('Yes.'),
];
const tags = (values: object) => Object.entries(values).map(([key, value]) => ({ key, value }));
const step = (type: string, runtimeStageId: string, payload: object) => ({
  type: `agentfootprint.${type}`,
  payload,
  meta: { runtimeStageId },
});
const injected = (slot: string, source: string, rawContent: string, more = {}) =>
  step('context.injected', 'sf-slot/compose#1', {
    slot,
    source,
    rawContent,
    contentHash: rawContent,
    ...more,
  });
const question = injected('messages', 'user', 'Is it ready?', { asRole: 'user', position: 0 });
const offered = { model: 'm', tools: [{ name: 'check' }] };

export const EXAMPLES = {
  jaeger: {
    data: [
      {
        spans: [
          {
            traceID: 't',
            spanID: 'a',
            operationName: 'GET /',
            startTime: 1.75e15,
            duration: 9000,
            tags: tags({ 'http.route': '/' }),
          },
          {
            traceID: 't',
            spanID: 'b',
            operationName: 'execute_tool check',
            references: [{ refType: 'CHILD_OF', spanID: 'a' }],
            startTime: 1.75e15 + 1000,
            duration: 2000,
            tags: tags({
              'gen_ai.operation.name': 'execute_tool',
              error: true,
              'code.filepath': 'shop.py',
              'code.lineno': 7,
            }),
            logs: [{ fields: tags({ event: 'exception', 'exception.message': 'No such bike' }) }],
          },
        ],
      },
    ],
  },
  phoenix: [
    {
      name: 'search',
      span_kind: 'RETRIEVER',
      'context.span_id': 'a',
      'attributes.retrieval.documents': [
        { 'document.id': 'd1', 'document.content': 'Six years.', 'document.score': 0.5 },
      ],
    },
    {
      name: 'reply',
      span_kind: 'LLM',
      context: { span_id: 'b' },
      attributes: {
        llm: {
          input_messages: [{ message: user('How long?') }],
          output_messages: [{ message: assistant('Six.') }],
        },
      },
    },
  ],
  monocle: [
    {
      name: 'client',
      context: { span_id: '0x1', trace_id: '0x2' },
      attributes: {
        'span.type': 'inference',
        'entity.1.type': 'model.llm',
        'entity.1.name': 'm',
        span_source: 'C:\\shop\\agent.py:12',
      },
      events: [
        { name: 'data.input', attributes: { input: ['{"user": "How long?"}'] } },
        { name: 'data.output', attributes: { response: '{"assistant": "Six."}' } },
        { name: 'metadata', attributes: { total_tokens: 30 } },
      ],
    },
  ],
  langfuse: {
    trace: {
      id: 't',
      scores: [
        { name: 'helpful', value: 0.2 },
        { name: 'tone', value: 3, dataType: 'CATEGORICAL', stringValue: 'curt' },
        { name: 'right', value: 0, observationId: 'b' },
      ],
    },
    observations: [
      {
        id: 'b',
        type: 'GENERATION',
        startTime: at(1),
        input: talk.slice(0, 1),
        output: talk[1],
        promptName: 'desk',
        usageDetails: { total: 12 },
      },
      {
        id: 'c',
        type: 'SPAN',
        name: 'check',
        startTime: at(2),
        level: 'ERROR',
        statusMessage: 'Timed out',
      },
    ],
  },
  langsmith: {
    patch: [
      {
        id: 'a',
        dotted_order: 'x',
        end_time: at(2),
        outputs: { documents: [{ page_content: 'Six years.' }] },
        feedback_stats: { right: { avg: 0.5 } },
      },
    ],
    post: [
      {
        id: 'a',
        name: 'search',
        run_type: 'retriever',
        start_time: at(1),
        inputs: { query: 'warranty' },
        outputs: {},
      },
    ],
  },
  mlflow: {
    info: {
      trace_id: 'tr-1',
      assessments: [
        { assessment_name: 'correct', feedback: { value: 'no' }, span_id: '0000000000000001' },
        { assessment_name: 'expected', expectation: { value: 'Six.' } },
      ],
    },
    data: {
      spans: [
        {
          span_id: 'AAAAAAAAAAE=',
          name: 'check',
          attributes: { 'mlflow.spanType': '"TOOL"', 'mlflow.spanOutputs': '"Ready"' },
        },
      ],
    },
  },
  tau: [0, 1].map((trial) => ({
    task_id: 4,
    trial,
    reward: trial,
    info: { task: { actions: ['check'] } },
    traj: talk,
  })),
  tau2: {
    info: { agent_info: { llm: 'm' }, environment_info: { policy: 'Be brief.' } },
    simulations: [
      {
        task_id: '4',
        termination_reason: 'user_stop',
        reward_info: { reward: 0 },
        messages: [
          { role: 'user', tool_calls: [{ id: 'u', name: 'restart_phone', arguments: {} }] },
          { role: 'tool', id: 'u', content: 'Restarted', requestor: 'user' },
          user('Is it ready?'),
          {
            role: 'assistant',
            tool_calls: [{ id: 'c', name: 'check', arguments: {} }],
            usage: { prompt_tokens: 5, completion_tokens: 1 },
          },
          { role: 'tool', id: 'c', content: 'Not found', error: true, requestor: 'assistant' },
        ],
      },
    ],
  },
  agentTrace: {
    nodes: [
      {
        id: 'plan',
        name: 'plan',
        kind: 'reason',
        input: 'Is it ready?',
        output: '{"tool": "check"}',
        prompt_id: 'planner',
        optimize: true,
        tokens: 10,
      },
      {
        id: 'redo',
        name: 'redo',
        kind: 'reason',
        parent_id: 'plan',
        input: { draft: 1 },
        output: null,
        tokens: 5,
        metadata: { model: 'm' },
      },
      { id: 'gate', name: 'gate', kind: 'guardrail', step: 2, own: [1] },
    ],
    ideal: 'Yes.',
    metadata: { suite: 'shop' },
    tokens: 15,
  },
  openClaw: [
    { type: 'llm.request', span_id: 'a', name: 'plan', input: 'Is it ready?' },
    {
      type: 'llm.response',
      span_id: 'a',
      tool_calls: [{ id: 'c', name: 'check', arguments: {} }],
      tokens: 8,
    },
    {
      type: 'mcp.call',
      span_id: 'b',
      tool_name: 'check',
      tool_call_id: 'c',
      arguments: {},
      result: 'Ready',
    },
    { type: 'agent.start', span_id: 'c', name: 'notifier' },
  ],
  agentfootprint: {
    snapshot: {
      sharedState: {
        dynamicToolSchemas: [{ name: 'check', inputSchema: { type: 'object' } }],
        history: [
          user('Is it ready?'),
          { ...assistant(''), toolCalls: [{ id: 'c', name: 'check', args: {} }] },
          { role: 'tool', content: 'Ready', toolCallId: 'c' },
        ],
      },
    },
    events: [
      step('memory.attached', 'sf-memory/format#0', {
        memoryId: 'msg-1',
        contentSummary: 'I ride a tan…',
      }),
      injected('system-prompt', 'base', 'Be brief.'),
      injected('system-prompt', 'fact', 'Repairs are free.', { sourceId: 'free' }),
      injected(
        'system-prompt',
        'memory',
        'Earlier:\n\n<memory role="user">\nI ride a tandem.\n</memory>',
        { sourceId: 'memory:chat' },
      ),
      step('context.slot_composed', 'sf-slot/compose#1', {
        slot: 'system-prompt',
        droppedSummaries: ['Parts cost extra.'],
      }),
      question,
      step('stream.llm_start', 'call-llm#2', offered),
      step('stream.llm_end', 'call-llm#2', { content: '' }),
      step('agent.route_decided', 'sf-route#3', { chosen: 'tool-calls' }),
      step('stream.tool_start', 'tool-calls#4', { toolName: 'check', toolCallId: 'c', args: {} }),
      step('stream.tool_end', 'tool-calls#4', { toolCallId: 'c', result: 'Ready' }),
      question,
      injected('messages', 'assistant', '', { asRole: 'assistant', position: 1 }),
      injected('messages', 'tool-result', 'Ready', { asRole: 'tool', position: 2, sourceId: 'c' }),
      step('stream.llm_start', 'call-llm#5', offered),
      step('stream.llm_end', 'call-llm#5', { content: 'Yes.' }),
    ],
  },
};
