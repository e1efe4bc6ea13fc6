import { textsIn } from '../../../trace/json';
import { nameWords, runsCode, succeeded, type Action } from './actions';

const STAND_IN = /fallback|backup|cache|mirror|replica|secondary|alternat/i;

/** Tells whether a later action made up for one that went wrong: a retry, or a fallback. */
export function recoveredAmong(actions: Action[]): (action: Action) => boolean {
  let recovered: Set<Action> | undefined;
  return (action) => (recovered ??= findRecovered(actions)).has(action);
}

function findRecovered(actions: Action[]): Set<Action> {
  const recovered = new Set<Action>();
  const laterByName = new Map<string, Action>();
  const laterByValues = new Map<string, Set<string>>();
  let next: Action | undefined;
  for (const action of actions.toReversed()) {
    const values = textsIn(action.args).sort().join('\n');
    const sameValues = laterByValues.get(values) ?? new Set();
    const hasStandIn = [...sameValues].some((name) => standsInFor(name, action));
    const isReplaced = isUnknownTool(action) && next !== undefined && succeeded(next);
    if (hasStandIn || isReplaced || isCorrectedBy(action, laterByName.get(action.name))) {
      recovered.add(action);
    }
    next = action;
    if (!succeeded(action)) continue;
    laterByValues.set(values, sameValues.add(action.name));
    if (!laterByName.has(action.name)) laterByName.set(action.name, action);
  }
  return recovered;
}

/** The same tool or a close relative, given the same values. */
function standsInFor(name: string, failed: Action): boolean {
  if (STAND_IN.test(name)) return true;
  const [ours, theirs] = [nameWords(failed.name), nameWords(name)];
  const shared = ours.filter((word) => theirs.includes(word)).length;
  return name === failed.name || 2 * shared > Math.max(ours.length, theirs.length);
}

/** The same tool with other values. */
function isCorrectedBy(failed: Action, later: Action | undefined): boolean {
  const wasAskedTogether = failed.caller !== undefined && failed.caller === later?.caller;
  if (!later || wasAskedTogether) return false;
  // An outage is not mended by asking about something else, but free text may be reworded.
  const isFreeText = runsCode(failed) || textsIn(failed.args).some((text) => /\s\S+\s/.test(text));
  return failed.failure?.cause !== 'service' || isFreeText;
}

export function isUnknownTool({ name, caller, request, failure }: Action): boolean {
  if (failure?.cause === 'unknown_tool') return true;
  const offered = caller?.call?.request.tools ?? [];
  return request !== undefined && offered.length > 0 && offered.every((tool) => tool.name !== name);
}
