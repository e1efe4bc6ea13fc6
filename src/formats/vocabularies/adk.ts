// Google's Agent Development Kit.
import { readResponse } from '../messages/reply';
import { readBody } from '../messages/request';
import { decodeObject } from '../text/json';
import { fillIn, type Value } from '../values';
import type { Facts } from '../draft';
import type { Vocabulary } from './vocabulary';

/** ADK writes these for content that does not apply or was not captured. */
const filled = (value: Value) =>
  value === '{}' || value === '<not specified>' ? undefined : value;

export const adk: Vocabulary = ({ attributes, name }) => {
  if (name.startsWith('agent_run [')) return { kind: 'agent' };
  const request = attributes.take('gcp.vertex.agent.llm_request');
  if (request === undefined) return undefined;
  const response = filled(attributes.take('gcp.vertex.agent.llm_response'));
  const input = attributes.take('gcp.vertex.agent.tool_call_args');
  const output = filled(attributes.take('gcp.vertex.agent.tool_response'));
  // This span only repeats the results of parallel calls, which have spans of their own.
  if (name.includes('(merged')) return { kind: 'other', output };
  if (input !== undefined) return { kind: 'tool', input, output };
  if (!filled(request) && name !== 'call_llm') return { output };
  const facts: Facts = { kind: 'llm', ...readBody(decodeObject(request) ?? {}) };
  return fillIn(facts, readResponse(decodeObject(response) ?? {}));
};
