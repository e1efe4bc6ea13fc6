import type { JsonObject } from '../trace/json';
import { inputItems } from './apis/responses';
import { objectsAt, textAt } from './wire-json';

/**
 * A Responses request may name history that the server keeps, in place of sending it. A trace must
 * hold that history and a Change must reach it, so this keeps a copy and writes it out.
 */
export function createStoredItems() {
  const histories = new Map<string, JsonObject[]>();
  const items = new Map<string, JsonObject>();
  const referredTo = ({ type, id }: JsonObject) =>
    type === 'item_reference' ? items.get(textAt(id)) : undefined;
  return {
    /** The same object when it names nothing that was kept. */
    expand(request: JsonObject): JsonObject {
      const history = histories.get(textAt(request.previous_response_id));
      const given = inputItems(request);
      if (!history && !given.some(referredTo)) return request;
      const input = [...(history ?? []), ...given.map((item) => referredTo(item) ?? item)];
      const previous_response_id = history ? undefined : request.previous_response_id;
      return { ...request, previous_response_id, input };
    },
    keep(request: JsonObject, response: JsonObject): void {
      const output = objectsAt(response.output);
      for (const item of output) items.set(textAt(item.id), item);
      // Part of a history from before this run is no use: only the server has the rest.
      if (request.previous_response_id) return;
      histories.set(textAt(response.id), [...inputItems(request), ...output]);
    },
  };
}
