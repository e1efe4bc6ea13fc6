// Where a run departs from what its file says was expected.
import { refusalIn, substanceOf } from '../courtesy';
import { asText, isObject, type Json } from '../json';
import type { ExpectedAction, Span, Trace } from '../model';
import { asSentence, excerpt, nameWords } from '../words';
import { aboutUse, type ToolUse } from './actions';
import { type Action, callText, differingFields, effectOfExpected } from './matching';
import { matchActions, tells, wordsDue } from './matching';
import { lastSubstantialCall, saidBy, saysSomething, type WrongStep } from './step';

/** A refusal of something else counts only if the conversation ended on it. */
const CLOSING_REPLIES = 3;
const ASKS_FOR_FIGURE =
  /\bhow (?:many|much|long)\b|\b(?:what|tell me|know)\b[^.?!]*\b(?:total|number|amount|price|sum)\b/i;

/** Wrong changes first, as they were made; then what was left undone or unsaid. */
export function departuresOf({ spans, expected }: Trace, actions: ToolUse[]): WrongStep[] {
  const end = lastSubstantialCall(spans) ?? spans.at(-1);
  if (!expected || !end) return [];
  const taken = actions.filter(({ failure }) => !failure);
  const { missing, unexpected } = matchActions(expected.actions ?? [], taken);
  const isRead = (action: ExpectedAction) => effectOfExpected(action) === 'read';
  const isWrong = ({ effect, name }: ToolUse) =>
    effect === 'change' || (effect === 'unknown' && missing.some((one) => one.name === name));
  const wrong = (expected.actions ? unexpected.filter(isWrong) : []).map((action) =>
    wrongAction(action, missing),
  );
  const undone = (wanted: ExpectedAction) => missingAction(wanted, actions, spans, end);
  const certain = [
    ...wrong,
    ...missing.filter((one) => !isRead(one)).map(undone),
    ...wrongAnswers(wordsDue(expected), spans, end),
    ...(expected.assertions ?? [])
      .filter(({ passed }) => passed === false)
      .map(({ text, comment }): WrongStep => {
        const sentence = asSentence(`The run failed the check "${excerpt(text, 160)}"`);
        const step = { spanId: end.id, isFault: true, sentence, expected: text, actual: comment };
        return { ...step, kind: 'failed_assertion' };
      }),
  ];
  // A fact can often be read in several ways, so a skipped read counts only where reading is the task.
  return certain.length === 0 && expected.actions?.every(isRead) ? missing.map(undone) : certain;
}

/** Takes the action that this one stood in for out of `missing`. */
function wrongAction(action: ToolUse, missing: ExpectedAction[]): WrongStep {
  const { name } = action;
  const distance = (one: ExpectedAction) => differingFields(one, action).length;
  const [meant] = missing
    .filter((one) => one.name === name)
    .sort((a, b) => distance(a) - distance(b));
  if (meant) {
    missing.splice(missing.indexOf(meant), 1);
    return wrongArguments(action, meant);
  }
  const due = missing.find((one) => effectOfExpected(one) !== 'read');
  return {
    ...aboutUse(action),
    kind: 'unexpected_action',
    isFault: true,
    sentence: `It called ${name}, which was not expected.`,
    expected: due ? callText(due) : 'no such call',
    actual: callText(action),
    calls: callsOf(due, action),
  };
}

function callsOf(expected?: Action, actual?: Action): WrongStep['calls'] {
  const bare = (action?: Action) => action && { name: action.name, args: action.args };
  return { expected: bare(expected), actual: bare(actual) };
}

function wrongArguments(action: ToolUse, meant: ExpectedAction): WrongStep {
  const fields = differingFields(meant, action);
  const shown = ({ args }: Action) =>
    isObject(args) && isObject(meant.args)
      ? fields.map((field) => `${field}: ${literal(args[field])}`).join(', ')
      : asText(args);
  const sentence = `It called ${action.name} with the wrong ${fields.join(', ')}.`;
  const difference = {
    fields,
    expected: shown(meant),
    actual: shown(action),
    calls: callsOf(meant, action),
  };
  return { ...aboutUse(action), kind: 'wrong_arguments', isFault: true, sentence, ...difference };
}

const literal = (value: Json | undefined) => JSON.stringify(value) ?? '(none)';

/** It was due where the agent tried it in vain, declined it, gave the user away, or stopped. */
function missingAction(wanted: ExpectedAction, actions: ToolUse[], spans: Span[], end: Span) {
  const { name: tool } = wanted;
  const at = (span: Span, instead: string, actual: string, made?: Action): WrongStep => ({
    ...{ spanId: span.id, kind: 'missing_action', isFault: true, tool },
    ...{ sentence: `A call to ${tool} was due${instead}.`, expected: callText(wanted), actual },
    calls: callsOf(wanted, made),
  });
  const lastChange = actions.findLast(({ effect, failure }) => effect === 'change' && !failure);
  const tried = actions.findLast(({ name, failure }) => name === tool && failure);
  if (tried?.failure) {
    const fields = differingFields(wanted, tried);
    const step = fields.length > 0 ? wrongArguments(tried, wanted) : undefined;
    const rejected = `was rejected: ${tried.failure.message}`;
    return step
      ? { ...step, sentence: `${step.sentence} The call ${rejected}` }
      : at(tried.author, ', but its attempt failed', `${callText(tried)} ${rejected}`);
  }
  const since = lastChange ? spans.slice(spans.indexOf(lastChange.author) + 1) : spans;
  const refusals = since.flatMap((span) => {
    const words = refusalIn(saidBy(span));
    const goesOn =
      words && actions.some(({ author, effect }) => author === span && effect !== 'hand_off');
    return words === undefined || goesOn ? [] : [{ span, words }];
  });
  const topic = nameWords(tool).filter((word) => word.length > 3);
  const refusal =
    refusals.find(({ words }) => topic.some((word) => words.toLowerCase().includes(word))) ??
    refusals.find(({ span }) => isClosing(span, spans));
  if (refusal) return at(refusal.span, ', but it declined', refusal.words);
  const handOff = actions.findLast(({ effect }) => effect === 'hand_off');
  if (handOff && since.includes(handOff.author)) {
    return at(handOff.author, ', but it handed the user off', callText(handOff), handOff);
  }
  return at(end, ', and was never made', gistOf(end));
}

const isClosing = (span: Span, spans: Span[]) =>
  saysSomething(span) &&
  spans.slice(spans.indexOf(span)).filter(saysSomething).length <= CLOSING_REPLIES;

const gistOf = (span: Span) => substanceOf(saidBy(span)).join(' ') || asText(span.output);

/** An answer may come in any reply. A figure was due in the reply to the question for it. */
function wrongAnswers(due: string[], spans: Span[], end: Span): WrongStep[] {
  if (due.length === 0) return [];
  const replies = spans.filter((span) => span.call && saidBy(span) !== '');
  const said = [...replies.map(saidBy), asText(spans.at(-1)?.output)].join('\n');
  const untold = due.filter((words) => tells(said, words) === false);
  if (untold.length === 0) return [];
  const wantsFigure = untold.some((words) => /^[\d.,]+$/.test(words));
  const span =
    (wantsFigure ? replies.findLast(answersWithFigure) : undefined) ??
    replies.findLast(saysSomething) ??
    end;
  const expected = untold.join(', ');
  const sentence = asSentence(`It never gave the expected answer, "${excerpt(expected)}"`);
  const step = { spanId: span.id, isFault: true, sentence, expected, actual: gistOf(span) };
  return [{ ...step, kind: 'wrong_answer' }];
}

function answersWithFigure(span: Span): boolean {
  const asked = span.call?.request.messages.findLast(({ role }) => role === 'user')?.text ?? '';
  return ASKS_FOR_FIGURE.test(asked) && /(?<![\w#])\d/.test(saidBy(span));
}
