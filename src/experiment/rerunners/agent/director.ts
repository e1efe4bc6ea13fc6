import { editBody, readRequest, withReasoningAlike } from '../../../apis/apply';
import type { ProxiedCall, CallPlan } from '../../../proxy/call';
import { objectsAt, textAt } from '../../../apis/wire-json';
import { type Change, isUnchanged } from '../../../trace/change';
import type { ModelRequest } from '../../../trace/conversation';
import type { Trace } from '../../../trace/model';
import type { RerunOptions } from '../../ports';
import { forcedReply, forcingOf } from './force';
import { createLedger } from './ledger';
import { recordedResponse } from './recorded-response';
import { callsIn, type Match, readsAlike } from './recording';
import { checkScenario } from './scenario';

export interface Recorded {
  /** The recording, from a file of any format. */
  trace: Trace;
  /** The source has been edited since the recording, so the first request may differ. */
  sourceEdited?: boolean;
  /** With an edited source, is told how a re-run's requests compare with the trace's. */
  onNote?: (note: string) => void;
}

interface Direction extends Pick<RerunOptions, 'liveFrom' | 'variation'> {
  match(request: ModelRequest): Match | undefined;
  /** Takes the place of the model that the agent asks for. */
  model?: string;
}

const NO_NEW_PROMPT =
  'The command sent the same messages and tools as in the trace, so no edit reached a prompt. ' +
  'Only other code, a parameter or the model itself can have changed its output.';

const DRIFTING = { allowsDrift: true };

/** Decides, for each call of one re-run, what the model sees and who answers. */
export function createDirector(recorded: Recorded, change: Change, direction: Direction) {
  const { trace, sourceEdited = false, onNote } = recorded;
  const { liveFrom = {}, variation = {}, model } = direction;
  const calls = callsIn(trace);
  const experiment = applierOf(trace, change);
  const boundary = liveFrom === change ? experiment : applierOf(trace, liveFrom);
  const ledger = createLedger(calls);
  let isFirst = true;
  let isLive = isUnchanged(liveFrom);
  let applied = false;
  let hasServed = false;
  let isAsRecorded = true;
  /** Reasoning in this many opening turns came from the recording, which knew no edit. */
  let recordedTurns = 0;

  function plan(call: ProxiedCall): CallPlan {
    const { api } = call;
    const request = readRequest(api, call.body);
    // After an edit, only `verify` can tell another input from another prompt.
    if (isFirst && !sourceEdited) ledger.note(checkScenario(calls, request));
    isFirst = false;
    const match = direction.match(request);
    const { body, response, touches } = experiment(call, request, match);
    applied ||= touches;
    isAsRecorded &&= sourceEdited && !!match && readsAlike(match.span.call.request, request);
    isLive ||= touches || boundary(call, request, match).touches;
    const ready =
      response ?? (!isLive && match ? recordedResponse(call, request, match) : undefined);
    hasServed ||= Boolean(ready);
    if (ready) return { body, response: ready };
    if (hasServed && !recordedTurns) recordedTurns = objectsAt(call.body[api.turns]).length;
    const alike = withReasoningAlike(api, call.body, [liveFrom, change, variation], {
      ...DRIFTING,
      until: recordedTurns,
    });
    ledger.note(alike.notes);
    const edited =
      alike.body === call.body ? body : experiment({ api, body: alike.body }, request, match).body;
    const chosen = { ...variation.parameters, model: change.parameters?.model ?? model };
    return {
      body: editBody(api, edited, { ...variation, parameters: chosen }, DRIFTING),
      needsUsage: true,
      onEnd: (exchange) =>
        ledger.add(exchange, request, match?.span.call, change.parameters?.model),
    };
  }

  // A control that the recording answered throughout says as little as an unapplied Change.
  const wasApplied = () => (isUnchanged(change) ? ledger.liveCalls() > 0 : applied);
  const end = () => {
    if (isAsRecorded) onNote?.(NO_NEW_PROMPT);
  };
  return { plan, end, ledger, wasApplied };
}

function applierOf(trace: Trace, change: Change) {
  const forcing = forcingOf(trace, change);
  const textual = { ...change, replace: [...(change.replace ?? []), ...forcing.replace] };
  const force = new Map(Object.entries(change.force ?? {}));
  return ({ api, body }: ProxiedCall, request: ModelRequest, match: Match | undefined) => {
    if (isUnchanged(change)) return { body, touches: false };
    const results = [...forcing.results(request)];
    const edited = editBody(api, body, textual, {
      ...DRIFTING,
      force: ({ type, callId, toolName }, given) =>
        results.find(
          ([result]) =>
            type === 'tool' &&
            result.text === given &&
            (callId ? result.toolCallId === callId : result.name === toolName),
        )?.[1],
    });
    const output = match && force.get(match.span.id);
    const response =
      output === undefined ? undefined : api.respond(forcedReply(api, output), textAt(body.model));
    return { body: edited, response, touches: edited !== body || Boolean(response) };
  };
}
