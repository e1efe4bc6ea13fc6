import { expect, test } from 'vitest';
import { isLikeCall, isSameCall, saysTheSame } from '../../../src/trace/sameness';
import { splitSentences } from '../../../src/trace/sentences';

test.each([
  [['It costs 3.50 euros.', 'Really?', 'Yes!']],
  [['Ask Dr. Lee, e.g. by phone.', 'Then wait.']],
  [['He said "stop."', 'We stopped.']],
  [['1. Open the door.', '2. Close it.']],
  [['Acme Inc. (ACME) grew.', 'So did Brill Ltd.', 'Both paid.']],
  [['See example.com/a.b for more.']],
  [['今日は休みです。', '明日来てください。']],
  [['दुकान बंद है।', 'कल आइए।']],
])('splits %j', (sentences) => {
  const text = sentences.join(' ');
  expect(splitSentences(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test.each([
  ['Refuse any booking that arrives after the\nkitchen has closed.', 1],
  ['# House rules\nno smoking', 2],
  ['title: A very long title for a very short book\nauthor: unknown', 2],
  ['- first\r\n- second\r\n', 2],
])('tells a wrapped line from a new one in %j', (text, count) => {
  expect(splitSentences(text)).toHaveLength(count);
});

test.each([
  ['Your claim is approved.', 'We have approved your claim.', true],
  [
    'Your claim for the sofa has been APPROVED today.',
    'Your claim for the sofa has been DECLINED today.',
    false,
  ],
  ['The capital of Australia is Sydney.', 'The capital of Australia is Canberra.', false],
  ['The capital of Australia is Sydney.', "Sydney is Australia's capital city.", true],
  ['You have 90 days to return it.', 'You have 30 days to return it.', false],
  ['You have 90 days to return it.', 'It can be returned within 90 days.', true],
  ['The shop is open on Sunday.', 'The shop is not open on Sunday.', false],
  ['You have 90 days to return it.', 'You have 30 days to return it, down from 90.', false],
  ['The shop is open on Sunday.', '', false],
])('%j and %j say the same: %s', (original, text, expected) => {
  expect(saysTheSame(original, text)).toBe(expected);
});

test('tool calls are compared by their arguments, not by their layout', () => {
  const call = (text: string) => ({ id: '', name: 'find', arguments: text });
  expect(isSameCall(call('{"a":1,"b":2}'), call('{ "b": 2, "a": 1 }'))).toBe(true);
  expect(isSameCall(call('{"id":107505301260286111}'), call('{"id":107505301260286112}'))).toBe(
    false,
  );
  expect(isLikeCall(call('{"q":"late fee rules"}'), call('{"q":"rules for late fees"}'))).toBe(
    true,
  );
  expect(isLikeCall(call('{"id":"A1"}'), call('{"id":"A2"}'))).toBe(false);
  expect(isLikeCall(call('{"q":"weather in Oslo"}'), call('{"q":"hotels in Oslo"}'))).toBe(false);
});
