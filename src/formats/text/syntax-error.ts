import { endOfString } from './scan';

/** What may come next. The `first…` states also allow the bracket to close. */
type State = 'value' | 'firstValue' | 'key' | 'firstKey' | 'colon' | 'comma';

const EXPECTED: Record<State, string> = {
  value: 'a value',
  firstValue: 'a value',
  key: 'a key in double quotes',
  firstKey: 'a key in double quotes',
  colon: 'a colon',
  comma: 'a comma or a closing bracket',
};
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;
const TRAILING_COMMA = 'a comma stands before the closing bracket';
const CUT_SHORT = 'the file ends early. If it is still being written, try again later';

/**
 * Where a text stops being JSON. V8's own messages give no position for most faults, and this,
 * unlike a recursive parser, copes with any depth.
 */
export function findSyntaxError(text: string, start: number) {
  const closers: string[] = [];
  let state: State = 'value';
  for (let position = start; position < text.length;) {
    const char = text[position] ?? '';
    const wantsValue: boolean = state === 'value' || state === 'firstValue';
    const mayClose = state === 'comma' || state === 'firstValue' || state === 'firstKey';
    let end = position + 1;
    SCALAR.lastIndex = position;
    if (char === '"' && state !== 'colon' && state !== 'comma') {
      end = endOfString(text, position);
      const fault = faultInString(text.slice(position, end));
      if (fault) return { position: position + fault.offset, problem: fault.problem };
      state = wantsValue ? 'comma' : 'colon';
    } else if (wantsValue && (char === '{' || char === '[')) {
      closers.push(char === '{' ? '}' : ']');
      state = char === '{' ? 'firstKey' : 'firstValue';
    } else if (wantsValue && SCALAR.test(text)) [end, state] = [SCALAR.lastIndex, 'comma'];
    else if (mayClose && char === closers.at(-1)) {
      closers.pop();
      state = 'comma';
    } else if (state === 'colon' && char === ':') state = 'value';
    else if (state === 'comma' && char === ',') state = closers.at(-1) === '}' ? 'key' : 'value';
    else if (!' \t\r\n'.includes(char)) {
      const followsComma = char === closers.at(-1) && state === (char === '}' ? 'key' : 'value');
      return { position, problem: followsComma ? TRAILING_COMMA : `expected ${EXPECTED[state]}` };
    }
    position = end;
  }
  return { position: text.trimEnd().length, problem: CUT_SHORT };
}

function faultInString(literal: string) {
  for (const match of literal
    .trimEnd()
    .matchAll(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})?|[^ -\uffff]/g)) {
    if (match[0].length > 1) continue;
    const problem =
      match[0] === '\\'
        ? 'a backslash starts no valid escape'
        : 'a string holds a raw line break or tab';
    return { offset: match.index, problem };
  }
  return undefined;
}
