// The other run may be in another file, and so in another worker. Its actions are sent to this one.
import { type LoggedAction, actionLogOf } from '../../../trace/action-log';
import { alignActions, firstThatMatters } from '../../../trace/alignment';
import { differencesOf } from '../../../trace/differences';
import type { ComparedAction, ComparedPair } from '../../views';
import { job } from '../job';
import { oneLine, textLine } from '../preview';

const MOST_FIELDS = 12;
const LAST_WORDS = 3;

export const actions = job((_: object, { opened }) => actionLogOf(opened.trace));

export const alignWith = job((theirs: LoggedAction[], { opened }) => {
  const aligned = alignActions(actionLogOf(opened.trace), theirs);
  const pairs = aligned.map(({ sides: [own, other], difference }): ComparedPair => {
    const differ = (part: 'input' | 'output') =>
      own && other && difference ? differencesOf(own[part], other[part], MOST_FIELDS) : undefined;
    // Results are worth comparing only where the same was asked.
    const fields = [differ('input'), own?.error === other?.error ? differ('output') : undefined];
    const shown = fields.findIndex((found) => found?.fields.length);
    return {
      sides: [own && viewOf(own), other && viewOf(other)],
      difference,
      fields: fields[shown],
      isResult: shown === 1 && own?.kind === 'tool',
    };
  });
  return { pairs, first: firstThatMatters(aligned) };
});

function viewOf({ kind, spanId, name, input, output, error, talk }: LoggedAction): ComparedAction {
  const said = { setup: '', answer: output, tool: textLine(input), agent: '', error: '' }[kind];
  // The note on what is left out takes a line too.
  const earlierTalk = talk.length > LAST_WORDS + 1 ? talk.length - LAST_WORDS : 0;
  return {
    ...{ kind, spanId, name: oneLine(name), line: oneLine(said, 240) },
    error: error && oneLine(error, 400),
    talk: talk.slice(earlierTalk).map(({ role, text }) => ({ role, text: oneLine(text, 400) })),
    earlierTalk,
  };
}
