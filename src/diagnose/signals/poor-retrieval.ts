import { textsIn } from '../../trace/json';
import type { Span } from '../../trace/model';
import { wordsOf } from '../../trace/words';
import { lineAt, type Clue } from './clue';
import { succeeded, type Action } from './run/actions';
import { foundNothing } from './run/outcome';
import { outputText } from './run/passages';
import type { Run } from './run/run';

const SEARCH_TOOL = /search|retriev/i;
/** Comparing words is costly, so a very long run has only its latest searches compared. */
const MOST_COMPARED = 200;

/** Retrievals that came back empty, or with nothing about what was asked. */
export function poorRetrievals({ actions }: Run): Clue[] {
  const searches = actions.filter(isSearch);
  const clues: Clue[] = [];
  let isMadeUpFor = false;
  for (const [age, { args, execution }] of searches.toReversed().entries()) {
    if (!execution) continue;
    const query = textsIn(args)
      .filter((text) => /\p{L}/u.test(text))
      .join(' ');
    const sentence = problemWith(execution, age < MOST_COMPARED ? query : '');
    if (sentence === undefined) isMadeUpFor = true;
    else {
      const quote = lineAt(query);
      clues.push({ span: execution, isFault: !isMadeUpFor, fixType: 'retrieval', sentence, quote });
    }
  }
  return clues.reverse();
}

function isSearch(action: Action): boolean {
  const isNamedSo = action.execution?.kind === 'retrieval' || SEARCH_TOOL.test(action.name);
  return isNamedSo && succeeded(action);
}

function problemWith(execution: Span, query: string): string | undefined {
  if (foundNothing(execution)) return 'The search found nothing.';
  if (query === '' || !isUnrelated(outputText(execution), query)) return undefined;
  return 'What the search found shares no word with its query.';
}

function isUnrelated(found: string, query: string): boolean {
  // Only prose can be judged so: a list of records need not repeat what was asked.
  const isProse = /(?: \p{L}+){5}/u.test(found.slice(0, 1000));
  const words = wordsOf(query).filter((word) => word.length > 2);
  if (!isProse || words.length < 2) return false;
  const text = found.toLowerCase();
  return !words.some((word) => text.includes(word));
}
