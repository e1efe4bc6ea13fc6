import { lineAt, fixTypeOf, type Clue } from './clue';
import type { Run } from './run/run';

const COMPLAINT =
  /\b(unable to|(could|did|does|do) ?n[o'’]t (\w+ )?(find|return|contain|provide|include|yield|have|work|show)|no (relevant|useful) \w+|(is|was|are|were) (incorrect|wrong|incomplete))\b/i;

/** The model that read a step's output says that it fell short. */
export function complaints({ contributions }: Run): Clue[] {
  return contributions.flatMap(({ span }, index): Clue[] => {
    const reader = contributions[index + 1];
    const complaint = reader?.span.kind === 'llm' ? COMPLAINT.exec(reader.text) : null;
    if (!reader || !complaint) return [];
    const sentence = 'The next step says that something is missing or wrong.';
    const quote = lineAt(reader.text, complaint.index);
    return [{ span, isFault: false, fixType: fixTypeOf(span), sentence, quote }];
  });
}
