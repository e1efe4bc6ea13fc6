// Frameworks record what their wrapper of a tool took and returned, not what the tool did.
import { isObject, type Json } from '../../trace/json';
import type { Span } from '../../trace/model';
import { decode } from '../text/json';
import { leadingField } from '../text/reprs';
import { at, idOf, listOf, stringOf, type Value } from '../values';

const WRAPPER_PARAMETERS = ['args', 'kwargs', 'sanitize_inputs_outputs'];

export function unwrapToolValues(span: Span): void {
  span.input = argumentsIn(span.input);
  const message = messageIn(span.output);
  if (!message) return;
  span.toolCallId ??= idOf(at(message, 'tool_call_id'));
  span.output = decode(at(message, 'content')) ?? null;
  if (at(message, 'artifact'))
    span.attributes = { ...span.attributes, artifact: at(message, 'artifact') };
  if (at(message, 'status') === 'error') {
    span.status = 'error';
    span.error ??= stringOf(at(message, 'content'));
  }
}

function argumentsIn(input: Json): Json {
  if (!isObject(input) || !isObject(input.kwargs) || listOf(input.args).length > 0) return input;
  return Object.keys(input).every((key) => WRAPPER_PARAMETERS.includes(key)) ? input.kwargs : input;
}

/** LangChain's message that carries a result: as data, or as the text that Python prints for it. */
function messageIn(output: Json): Value {
  const holders: Value[] = [output, at(output, 'kwargs'), at(output, 'data')];
  const message = holders.find(
    (holder) => at(holder, 'tool_call_id') && at(holder, 'content') !== undefined,
  );
  if (message) return message;
  const printed = leadingField(at(output, 'output') ?? output, 'content');
  const id = printed && / tool_call_id='([^']*)'/.exec(printed.rest)?.[1];
  if (!printed || !id) return undefined;
  const status = printed.rest.endsWith("status='error'") ? 'error' : undefined;
  return { content: printed.text, tool_call_id: id, status };
}
