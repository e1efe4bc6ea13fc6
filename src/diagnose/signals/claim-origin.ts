import { fixTypeOf, listed, type Clue } from './clue';
import { keyOf, termKeys, type Contribution, type Term } from './run/fresh-terms';
import type { Run } from './run/run';

/** Figures and names carry a claim; its other words could have come from anywhere. */
const TERM_WEIGHTS = { figure: 1, name: 1, word: 0.1 };

const CLOSING_REPLIES = 4;

const weightOf = (terms: Term[]) => terms.reduce((sum, { kind }) => sum + TERM_WEIGHTS[kind], 0);

/** The steps where the final answer's figures, names and words first appear. */
export function claimOrigins({ contributions }: Run): Clue[] {
  const answer = finalAnswer(contributions);
  if (!answer) return [];
  const claims = termKeys(answer.text);
  const origins = contributions
    .slice(0, contributions.indexOf(answer) + 1)
    .map(({ span, fresh }) => {
      const claimed = fresh.filter(({ text }) => claims.has(keyOf(text)));
      // Every answer has wording of its own.
      const terms = span === answer.span ? claimed.filter(({ kind }) => kind !== 'word') : claimed;
      return { span, terms: terms.sort((a, b) => TERM_WEIGHTS[b.kind] - TERM_WEIGHTS[a.kind]) };
    });
  const most = origins.reduce((best, { terms }) => Math.max(best, weightOf(terms)), 1);
  return origins
    .filter(({ terms }) => terms.length > 0)
    .map(({ span, terms }) => ({
      span,
      isFault: false,
      share: weightOf(terms) / most,
      fixType: fixTypeOf(span),
      sentence: `Part of the final answer first appears here: ${listed(terms.map(({ text }) => text))}.`,
    }));
}

/** The last reply with a figure or name that the run found: agents often sign off without any. */
function finalAnswer(contributions: Contribution[]): Contribution | undefined {
  const facts = contributions.flatMap(({ fresh }) => fresh.filter(({ kind }) => kind !== 'word'));
  const keys = new Set(facts.map(({ text }) => keyOf(text)));
  const replies = contributions.filter(({ span }) => span.kind === 'llm');
  const telling = replies
    .slice(-CLOSING_REPLIES)
    .findLast(({ text }) => text.includes(' ') && [...termKeys(text)].some((key) => keys.has(key)));
  return telling ?? replies.at(-1) ?? contributions.at(-1);
}
