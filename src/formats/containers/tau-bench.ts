// Results of tau-bench and tau2-bench.
import { asText, isObject, type JsonObject } from '../../trace/json';
import type { Container, DraftRun, Facts } from '../draft';
import { expectedActions, expecting, taskIn, taskName, textsOf } from '../expectations';
import { readResponse } from '../messages/reply';
import { readBody } from '../messages/request';
import { appendMessages, readInstructions } from '../messages/shapes';
import type { Message } from '../../trace/conversation';
import { readUsage } from '../messages/usage';
import { scoreOf, scoresIn } from '../scores';
import {
  at,
  listOf,
  nonEmpty,
  objectOf,
  objectsOf,
  stringOf,
  type Value,
  without,
} from '../values';
import { conversationSpans } from './conversation';
import { tau2Expectation } from './tau2-expectation';

export const tauBench: Container = {
  name: 'tau-bench',
  matches: (record) => Array.isArray(record.traj),
  read: (records) =>
    records.map((record) => ({
      spans: conversationSpans(readBody({ messages: record.traj, tools: record.tools })),
      ...labelOf(record),
      scores: scoresIn(record),
      expected: withScenario(
        expecting({
          actions: expectedActions(at(record, 'info', 'task', 'actions')),
          mentions: nonEmpty(textsOf(at(record, 'info', 'task', 'outputs'))),
        }),
        at(record, 'info', 'task', 'instruction'),
      ),
      metadata: without(record, ['traj']),
      ordered: true,
    })),
};

/** A scenario alone expects nothing. */
const withScenario = (expected: DraftRun['expected'], given: Value) =>
  expected && given ? { ...expected, scenario: asText(given) } : expected;

function labelOf(record: JsonObject): Pick<DraftRun, 'id' | 'task'> {
  const task = taskIn(record);
  return { id: taskName(task)?.replace(/,? /g, '-'), task };
}

const isSimulation = (value: JsonObject) =>
  Array.isArray(value.messages) && 'termination_reason' in value;

export const tau2Bench: Container = {
  name: 'tau2-bench',
  matches: (record) =>
    Array.isArray(record.simulations) ||
    isSimulation(record) ||
    isSimulation(objectOf(record.result)),
  read: (records) =>
    records.flatMap((record) => {
      const one = isObject(record.result) ? record.result : record;
      const simulations = record.simulations ? objectsOf(record.simulations) : [one];
      return simulations.map((simulation) => simulationRun(simulation, record));
    }),
};

/** `outer` is the results file, or the NeMo Gym line, that holds the simulation. */
function simulationRun(simulation: JsonObject, outer: JsonObject): DraftRun {
  const sent = readBody(objectOf(outer.responses_create_params));
  const agent = objectOf(at(outer, 'info', 'agent_info'));
  const settings = readBody({ ...objectOf(agent.llm_args), model: agent.llm });
  const policy = simulation.policy ?? at(outer, 'info', 'environment_info', 'policy');
  const instructions =
    sent.messages?.[0]?.role === 'system' ? sent.messages.slice(0, 1) : undefined;
  const messages: Message[] = [];
  const facts = new Map<number, Facts>();
  for (const turn of agentTurns(simulation)) {
    appendMessages([turn], messages);
    const { finishReason } = readResponse(turn.raw_data ?? null);
    if (turn.role === 'assistant')
      facts.set(messages.length - 1, { tokens: readUsage(turn.usage), finishReason });
  }
  const request = {
    messages,
    system: instructions ?? readInstructions(policy),
    tools: sent.tools,
    model: sent.model ?? settings.model,
    parameters: sent.parameters ?? settings.parameters,
    caveats: instructions ? [] : ['Only the policy in its system prompt was recorded.'],
  };
  const label = labelOf(simulation);
  const task = objectsOf(outer.tasks).find(({ id }) => id === simulation.task_id) ?? outer.task;
  return {
    id: stringOf(simulation.id) ?? label.id,
    task: label.task,
    spans: conversationSpans(request, (index) => facts.get(index)),
    scores: scoreOf('reward', at(simulation, 'reward_info', 'reward') ?? outer.reward),
    expected: withScenario(
      tau2Expectation(objectOf(at(task, 'evaluation_criteria')), objectOf(simulation.reward_info)),
      at(task, 'user_scenario', 'instructions'),
    ),
    metadata: without(simulation, ['messages', 'policy']),
    ordered: true,
  };
}

/** The simulated user has tools of its own, whose calls and results the agent never sees. */
function agentTurns({ messages }: JsonObject): JsonObject[] {
  return objectsOf(messages)
    .flatMap((turn) => (turn.tool_messages ? objectsOf(turn.tool_messages) : [turn]))
    .filter((turn) =>
      turn.role === 'user' ? listOf(turn.tool_calls).length === 0 : turn.requestor !== 'user',
    );
}
