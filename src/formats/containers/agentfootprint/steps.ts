// Plays a recording's events in order, into spans.
import type { JsonObject } from '../../../trace/json';
import type { Draft } from '../../draft';
import { readParameters } from '../../messages/parameters';
import { textOf } from '../../messages/parts';
import { finishReasonOf } from '../../messages/reply';
import { toolCallOf } from '../../messages/tool-calls';
import { readTools } from '../../messages/tools';
import { readUsage } from '../../messages/usage';
import { numberOf, objectsOf, stringOf, without } from '../../values';
import { conversation, systemMessage } from './context';
import type { RunEvent } from './events';
import { add, type AgentState, type Playback } from './playback';
import { attach, compose, evict, inject } from './slots';

type Player = (event: RunEvent, agent: AgentState, playback: Playback) => void;

const PLAYERS = new Map<string, Player>([
  ['context.injected', inject],
  ['context.slot_composed', compose],
  ['context.evicted', evict],
  ['memory.attached', attach],
  ['stream.llm_start', startCall],
  ['stream.llm_end', endCall],
  ['agent.route_decided', decide],
  ['composition.route_decided', decide],
  ['stream.tool_start', startTool],
  ['stream.tool_end', endTool],
  [
    'agent.iteration_end',
    ({ payload }, agent) => payload.history && (agent.history = objectsOf(payload.history)),
  ],
  ['pause.request', (_, __, { running }) => running.forEach((span) => (span.status = 'paused'))],
  ['error.fatal', fail],
]);

export function play(events: RunEvent[], state: JsonObject): Playback {
  const playback: Playback = {
    spans: new Map(),
    edges: [],
    unsent: [],
    state,
    injected: new Map(),
    running: new Map(),
  };
  const agents = new Map<string, AgentState>();
  for (const event of events) {
    const agent = agents.get(event.scope) ?? {
      composed: new Map(),
      composing: new Map(),
      recalled: [],
      // Turns from before this run are only in its state.
      history: objectsOf(state.history),
      decision: agents.get('')?.decision,
    };
    agents.set(event.scope, agent);
    PLAYERS.get(event.type)?.(event, agent, playback);
  }
  return playback;
}

function startCall(event: RunEvent, agent: AgentState, playback: Playback): void {
  for (const [slot, entries] of agent.composing) agent.composed.set(slot, entries);
  agent.composing.clear();
  const { payload } = event;
  const [system = [], turns = []] = ['system-prompt', 'messages'].map((slot) =>
    agent.composed.get(slot),
  );
  const messages = conversation(turns, agent.history, agent.recalled);
  const schemas = readTools(playback.state.dynamicToolSchemas);
  const tools = readTools(payload.tools).map((tool) => ({
    ...schemas.find(({ name }) => name === tool.name),
    ...tool,
  }));
  const isShortened = [...system, ...turns].some((entry) => entry.payload.rawContent === undefined);
  agent.call = add(playback, event, {
    name: 'call-llm',
    kind: 'llm',
    endMs: undefined,
    model: stringOf(payload.model),
    messages: [...systemMessage(system, agent.recalled), ...messages],
    tools,
    parameters: readParameters(payload, {}),
    historyLost: isShortened || messages.length < (numberOf(payload.messagesCount) ?? 0),
    caveats: tools.every((tool) => tool.parameters)
      ? []
      : ['The schemas of some tools were not recorded.'],
    attributes: without(payload, ['tools']),
  });
  govern(agent, agent.call, playback);
}

function endCall({ payload, timeMs }: RunEvent, { call }: AgentState): void {
  if (!call) return;
  call.endMs = timeMs;
  call.reply = { role: 'assistant', text: textOf(payload.content) };
  call.finishReason = finishReasonOf(payload.stopReason);
  call.tokens = readUsage(payload.usage);
}

function decide(event: RunEvent, agent: AgentState, playback: Playback): void {
  const { chosen, ...attributes } = event.payload;
  agent.decision = add(playback, event, { name: 'route', output: { chosen }, attributes });
  if (agent.call) playback.edges.push({ from: agent.call.id, to: agent.decision.id, kind: 'data' });
}

/** A decision governs everything in its branch, up to the next decision. */
function govern({ decision }: AgentState, span: Draft, { edges }: Playback): void {
  const label = stringOf(decision?.attributes?.rationale);
  if (decision) edges.push({ from: decision.id, to: span.id, kind: 'control', label });
}

function startTool(event: RunEvent, agent: AgentState, playback: Playback): void {
  const asked = toolCallOf(event.payload);
  const { id: toolCallId, name } = asked;
  const input = event.payload.args;
  const span = add(playback, event, {
    name,
    kind: 'tool',
    toolName: name,
    toolCallId,
    input,
    endMs: undefined,
  });
  playback.running.set(event.payload.toolCallId, span);
  govern(agent, span, playback);
  const reply = agent.call?.reply;
  if (agent.call && reply)
    agent.call.reply = { ...reply, toolCalls: [...(reply.toolCalls ?? []), asked] };
}

function endTool({ payload, timeMs }: RunEvent, _: AgentState, { running }: Playback): void {
  const span = running.get(payload.toolCallId);
  running.delete(payload.toolCallId);
  if (!span) return;
  const error = payload.error ? (stringOf(payload.error) ?? textOf(payload.result)) : undefined;
  Object.assign(span, {
    endMs: timeMs,
    output: payload.result,
    error,
    status: error ? 'error' : 'ok',
  });
}

function fail(event: RunEvent, { call }: AgentState, playback: Playback): void {
  const failed = call && !call.reply ? call : add(playback, event, { name: 'failure' });
  Object.assign(failed, { status: 'error', error: stringOf(event.payload.error) });
}
