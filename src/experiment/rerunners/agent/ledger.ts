import { CulpritError } from '../../../errors';
import { readRequest } from '../../../apis/apply';
import { readResponse } from '../../../apis/dialects';
import { charge } from '../../../apis/prices';
import { estimateTokens } from '../../../apis/tokens';
import { refuseTruncation } from '../../../apis/truncation';
import type { Exchange } from '../../../proxy/call';
import type { ModelRequest } from '../../../trace/conversation';
import { type CallSpan, conversationText } from './recording';
import type { ModelCall } from '../../../trace/model';
import { isCutOff } from '../../../trace/cut-off';

const UNAUTHORIZED = 401;

/** Keeps account of the calls of one re-run that went to the model. */
export function createLedger(recorded: CallSpan[]) {
  const models = new Set(recorded.flatMap(({ call }) => call.request.model ?? []));
  const approximations = new Set<string>();
  /** By conversation, so that a retry or a fallback model that works clears its failure. */
  const failures = new Map<string, string>();
  let tokens = 0;
  const liveCalls: Parameters<typeof charge>[] = [];
  let wasCutOff = false;

  return {
    /** `asked` is the request as the agent made it. Throws when no re-run can be trusted. */
    add(
      { api, body, response, failure, address }: Exchange,
      asked: ModelRequest,
      match?: ModelCall,
      tested?: unknown,
    ): void {
      if (failure?.status === UNAUTHORIZED) {
        const problem = `The model's endpoint refused the agent's key: ${failure.reason}`;
        throw new CulpritError('model', problem);
      }
      const key = conversationText(asked);
      if (failure) failures.set(key, failure.reason);
      if (!response) return;
      failures.delete(key);
      const sent = readRequest(api, body);
      const read = readResponse(api, response);
      const usage =
        read.input + read.output > 0 ? read : { input: estimateTokens(sent), output: 0 };
      liveCalls.push([usage, sent.model, address]);
      tokens += usage.input + usage.output;
      // Only the last reply counts, since many agents ask a model that was cut off to go on.
      wasCutOff = isCutOff(read, match);
      if (read.input) refuseTruncation(sent, read.input, "The model's server");
      const replaced = !tested && modelReplaced(models, asked.model, sent.model);
      if (replaced) approximations.add(`The model was ${sent.model}, not ${replaced}.`);
    },
    note(notes: string[]): void {
      for (const note of notes) approximations.add(note);
    },
    liveCalls: () => liveCalls.length,
    charge: () => Promise.all(liveCalls.map((call) => charge(...call))),
    /** The reason for a call that never got its reply. */
    failure: () => [...failures.values()].at(-1),
    totals: () => ({ tokens, isCutOff: wasCutOff, approximations: [...approximations] }),
  };
}

/** The model that `sent` stood in for, if any. Traces often name a model with its date. */
function modelReplaced(recorded: Set<string>, asked?: string, sent?: string): string | undefined {
  const undated = (name = '') => name.replace(/-(\d{4}-?\d\d-?\d\d|\d{4}|latest)$/, '');
  const others = [...recorded].filter((name) => undated(name) !== undated(sent));
  if (recorded.size > 0 && others.length === 0) return undefined;
  if (asked !== sent) return asked;
  return others.length === recorded.size ? others[0] : undefined;
}
