// The samples come from real SDKs (test/recording/). Beside each is what the model was sent.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTraceFile, traceFromJson } from '../../../src/formats/read';
import { toAgentTrace } from '../../../src/formats/to-agent-trace';
import { readWireRequest } from '../../../src/formats/wire';
import { callsOf, said } from './build';

const SAMPLES = path.join(import.meta.dirname, 'samples');
const RESULT = 'Parcel P-20417 left the Malmö depot on Tuesday morning.';
const open = (name: string) => readTraceFile(path.join(SAMPLES, name));
const unspaced = (lines: string[]) => lines.map((line) => line.replaceAll('": ', '":'));

describe.each([
  ['langgraph-openinference.json', 'otlp'],
  ['langgraph-langsmith.json', 'langsmith'],
  ['mlflow-2.json', 'mlflow'],
  ['openai-agents.jsonl', 'openai-agents'],
  ['openllmetry-console.log', 'spans'],
  ['pydantic-ai.json', 'otlp'],
  ['vercel-ai.json', 'otlp'],
])('%s', (name, format) => {
  test('gives the requests that were really sent', async () => {
    const file = await open(name);
    const bodies = fs.readFileSync(
      path.join(SAMPLES, 'sent', `${path.parse(name).name}.json`),
      'utf8',
    );
    const sent = JSON.parse(bodies).map((body) => readWireRequest('chat', body));
    const calls = callsOf(file.traces[0]);

    expect(file).toMatchObject({
      format,
      warnings: [],
      traces: [{ name: expect.stringContaining('P-20417') }],
    });
    expect(calls).toHaveLength(sent.length);
    for (const [index, call] of calls.entries()) {
      expect(unspaced(said({ ...call, reply: undefined }))).toEqual(
        unspaced(said({ ...call, reply: undefined, request: sent[index] })),
      );
      expect(call.request.model).toBe('scripted');
    }
    expect(calls.at(-1)?.reply?.text).toBe('Your parcel left Malmö on Tuesday.');
    // The Agents SDK exports only the names of tools.
    const isExact = format !== 'openai-agents';
    expect(calls.at(-1)?.replay.fidelity).toBe(isExact ? 'exact' : 'approximate');
    expect(calls.at(-1)?.request.tools.map((tool) => tool.parameters?.properties)).toEqual(
      isExact ? [sent.at(-1).tools[0].parameters.properties] : [],
    );
  });

  test('counts each token once, and survives the trip through AgentTrace', async () => {
    const [trace] = (await open(name)).traces;
    const calls = trace.spans.filter((span) => span.call);
    expect(calls.map((span) => span.tokens?.output)).toEqual(calls.map(() => 8));
    expect(trace.tokens).toBe(calls.reduce((sum, span) => sum + Number(span.tokens?.total), 0));
    const [again] = traceFromJson(JSON.parse(JSON.stringify(toAgentTrace(trace)))).traces;
    expect(again.spans.map(({ id, kind }) => [id, kind])).toEqual(
      trace.spans.map(({ id, kind }) => [id, kind]),
    );
    expect(said(callsOf(again).at(-1)!)).toEqual(said(callsOf(trace).at(-1)!));
  });

  // That instrumentation sees only the client, so it has no tool spans.
  test.skipIf(name.includes('openllmetry'))(
    'leads from a call through its tool to the next',
    async () => {
      const [{ spans, edges }] = (await open(name)).traces;
      const [asking, answering] = spans.filter((span) => span.call).slice(-2);
      const [tool, ...others] = spans.filter((span) => span.kind === 'tool');
      expect(others).toEqual([]);
      expect(tool).toMatchObject({
        toolName: 'track_parcel',
        toolCallId: 'call_track',
        input: { parcel: 'P-20417' },
        output: RESULT,
      });
      expect(edges).toContainEqual({
        from: asking.id,
        to: tool.id,
        kind: 'control',
        label: 'tool call',
      });
      expect(edges).toContainEqual({
        from: tool.id,
        to: answering.id,
        kind: 'data',
        label: 'result',
      });
    },
  );
});

async function controlEdges(name: string) {
  const [{ spans, edges }] = (await open(name)).traces;
  const nameOf = (id: string) => spans.find((span) => span.id === id)?.name;
  return edges
    .filter(({ kind }) => kind === 'control')
    .map(({ from, to }) => `${nameOf(from)} > ${nameOf(to)}`);
}

test('a hand-off leads to the agent that takes over', async () => {
  expect(await controlEdges('openai-agents.jsonl')).toContain('hand-off to Tracker > Tracker');
});

test.each(['langgraph-openinference.json', 'langgraph-langsmith.json'])(
  '%s has its router and steps',
  async (name) => {
    expect(await controlEdges(name)).toEqual(
      expect.arrayContaining(['tools_condition > tools', 'assistant > tools', 'tools > assistant']),
    );
  },
);

test("LangGraph's interrupt is a pause", async () => {
  const [{ spans }] = (await open('langgraph-paused.json')).traces;
  expect(spans.map(({ status, error }) => error ?? status)).toEqual(['ok', 'paused']);
});
