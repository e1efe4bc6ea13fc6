// What kind of thing went wrong in a run. Runs with one symptom are one group until more is known.
import { refusalIn } from '../trace/courtesy';
import { lookupIn } from '../trace/lookup';
import type { Trace } from '../trace/model';
import type { WrongStep } from '../trace/steps';
import { actionsOf } from '../trace/steps/actions';
import { byScore, successScoresOf } from '../trace/steps/outcome';
import { saidBy } from '../trace/steps/step';
import { excerpt } from '../trace/words';

export interface Symptom {
  /** It also tells symptoms apart. */
  title: string;
  /** The tool that the title names. */
  tool?: string;
  /** The arguments that were wrong. */
  fields?: string[];
}

const DEMANDS =
  /\b(?:need|require|without|provide|once you have) (?:the|your|an?) ((?:\p{L}+ )?(?:ids?|number|code|address|email))\b/iu;
const LAST_REPLIES = 2;
const NO_STEP = 'Fails with no step that stands out';
const PLAIN_SCORE = /^(is_)?(reward|score|success|correct|pass(ed)?|resolved)$/i;
const BY_JUDGE = 'Gives an answer that the judge calls wrong';

export function symptomOf(trace: Trace, step: WrongStep | undefined, isJudged: boolean): Symptom {
  if (!step) return { title: isJudged ? BY_JUDGE : lowScoreOf(trace) };
  const { kind, tool, fields, actual = '', expected = '' } = step;
  const titles: Record<WrongStep['kind'], () => string> = {
    unexpected_action: () => `Calls ${tool} when it should not`,
    wrong_arguments: () => `Calls ${tool} with wrong arguments`,
    missing_action: () => omissionIn(trace, step),
    wrong_answer: () => 'Gives the wrong answer',
    failed_assertion: () => `Fails the check "${pattern(expected)}"`,
    failed_model_call: () => `The model call fails: ${pattern(actual)}`,
    loop: () => `Calls ${tool} over and over`,
    error: () => `${tool ?? 'A step'} fails: ${pattern(actual)}`,
    change: () => `Fails after calling ${tool}`,
    hand_off: () => 'Hands the user off',
    refusal: () => 'Declines the request',
  };
  return { title: titles[kind](), tool: kind === 'missing_action' ? undefined : tool, fields };
}

/** A score such as helpfulness says what was wrong, and a plain reward does not. */
function lowScoreOf(trace: Trace): string {
  const [worst] = successScoresOf(trace).toSorted((a, b) => a.value - b.value);
  const isTelling = worst && byScore(trace)?.status === 'failed' && !PLAIN_SCORE.test(worst.name);
  return isTelling ? `Scores low on ${excerpt(worst.name, 60)}` : NO_STEP;
}

/** What the agent did instead says more about the cause than which action it left out. */
function omissionIn(trace: Trace, { spanId, tool }: WrongStep): string {
  const span = lookupIn(trace).span(spanId);
  const uses = actionsOf(trace).filter(({ author }) => author === span);
  if (uses.some(({ name, failure }) => name === tool && failure))
    return `Gives up after ${tool} fails`;
  // A demand that an earlier use of a tool followed has been met.
  const { position } = lookupIn(trace);
  const used = actionsOf(trace).findLast(({ author }) => position(author.id) < position(spanId));
  const since = trace.spans.slice(used ? position(used.author.id) : 0, position(spanId) + 1);
  const said = since.map(saidBy).filter(Boolean);
  const awaited = DEMANDS.exec(said.slice(-LAST_REPLIES).reverse().join('\n'))?.[1];
  if (awaited)
    return `Demands the ${awaited.toLowerCase().replace(/\bids?$/, 'ID')} instead of acting`;
  if (uses.some(({ effect }) => effect === 'hand_off'))
    return 'Hands the user off instead of acting';
  const declines = span && refusalIn(saidBy(span)) !== undefined;
  return declines ? 'Declines to do what it should' : 'Ends without doing what it should';
}

/** A message with its ids, figures and quoted values blanked, so that like ones are equal. */
const pattern = (message: string) =>
  excerpt(
    excerpt(message, 300)
      .replace(/^error:?\s*/i, '')
      .replace(
        /(?<![\w"'])(["'`])[^"'`]{1,80}\1|(?<!(?:HTTP|status|code):? )\b[\w.:/-]*\d[\w.:/-]*/gi,
        '…',
      ),
    80,
  );

/** "Wrong arguments" is made exact where most of a group's runs got the same one wrong. */
export function titleOf(symptoms: Symptom[]): string {
  const { title = NO_STEP } = symptoms[0] ?? {};
  const wrong = symptoms.flatMap(({ fields = [] }) => fields);
  const count = (field: string) => wrong.filter((one) => one === field).length;
  const usual = [...new Set(wrong)].filter((field) => count(field) > symptoms.length / 2);
  if (usual.length === 0 || usual.length > 2) return title;
  const always = usual.every((field) => count(field) === symptoms.length);
  const names = usual.join(' and ');
  return title.replace(/wrong arguments$/, () =>
    always ? `the wrong ${names}` : `wrong arguments, mostly ${names}`,
  );
}
