// The one way in which a Change reaches a request, for a replay and for a running agent.
import { readWireRequest } from '../formats/wire';
import type { Change } from '../trace/change';
import type { ModelRequest } from '../trace/conversation';
import type { JsonObject } from '../trace/json';
import { createRewriter } from '../trace/rewrite';
import { chat } from './chat';
import type { Dialect, Editor } from './dialect';
import { withParameters } from './parameters';
import { objectsAt, unmarked, writeWire } from './wire-json';

interface EditOptions {
  /** Also matches text whose times and ids differ from the recording's. */
  allowsDrift?: boolean;
  /** Gives a text outright, in place of editing it. */
  force?: (...text: Parameters<Editor['text']>) => string | undefined;
}

export const readRequest = ({ name }: Dialect, body: JsonObject) =>
  readWireRequest(name, unmarked(body));

/** Returns the very same body when the Change matches nothing. */
export function editBody(
  dialect: Dialect,
  body: JsonObject,
  change: Change,
  { allowsDrift = false, force }: EditOptions = {},
): JsonObject {
  const texts = () => readRequest(dialect, body).messages.map(({ text }) => text);
  const rewriter = createRewriter(change, { allowsDrift, texts });
  let isForced = false;
  const text: Editor['text'] = (slot, given) => {
    const forced = force?.(slot, given);
    isForced ||= forced !== undefined;
    return forced ?? rewriter.text(slot, given);
  };
  const edited = dialect.edit(body, { ...rewriter, text });
  return withParameters(dialect, rewriter.applied || isForced ? edited : body, change.parameters);
}

/** What the model would read after a Change. */
export function applyChange(request: ModelRequest, change: Change) {
  const body = { ...request.parameters, model: request.model, ...chat.write(request) };
  const edited = editBody(chat, body, change);
  return { request: readRequest(chat, edited), applied: edited !== body };
}

const DROPPED =
  'Signed or encrypted reasoning after the edited text was left out, in the experiment and its control alike.';
const KEPT =
  'Thought signatures after the edited text were kept, in the experiment and its control alike. They may carry that text.';

/**
 * Reasoning may repeat what a Change removes, and its signature may not survive an edit before it.
 * So it goes from the first turn that any of `changes` touches: give both arms the same ones.
 */
export function withReasoningAlike(
  dialect: Dialect,
  body: JsonObject,
  changes: Change[],
  options?: EditOptions & { until: number },
) {
  const turns = objectsAt(body[dialect.turns]);
  if (!/signature|encrypted|redacted|reasoning/i.test(writeWire(turns))) return { body, notes: [] };
  const from = Math.min(
    ...changes.map((change) =>
      firstDifference(
        dialect,
        body,
        editBody(
          dialect,
          body,
          { ...change, parameters: { model: change.parameters?.model } },
          options,
        ),
      ),
    ),
  );
  const later = turns.slice(from, options?.until);
  const kept = dialect.withoutReasoning?.(later) ?? later;
  const notes = /"thought_?signature":/i.test(writeWire(kept)) ? [KEPT] : [];
  if (writeWire(kept) === writeWire(later)) return { body, notes };
  const all = [...turns.slice(0, from), ...kept, ...turns.slice(from + later.length)];
  return { body: { ...body, [dialect.turns]: all }, notes: [DROPPED, ...notes] };
}

function firstDifference({ turns }: Dialect, one: JsonObject, other: JsonObject): number {
  const rest = (body: JsonObject) => writeWire({ ...body, [turns]: undefined });
  if (rest(one) !== rest(other)) return 0;
  const others = objectsAt(other[turns]);
  const at = objectsAt(one[turns]).findIndex(
    (turn, index) => writeWire(turn) !== writeWire(others[index] ?? null),
  );
  return at < 0 ? Infinity : at;
}
