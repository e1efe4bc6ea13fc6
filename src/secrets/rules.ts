// What gives a credential away in plain text: its shape, or the label before it.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { couldBeSecret, isPlaceholder } from './names';

export type SecretRange = readonly [start: number, end: number];

/** These report more than the secret, or let a comment in the text switch the others off. */
const UNFIT_RULES = /-(aws|basicauth|database-connection-string|filter-comments)$/;

/** Each of secretlint's shapes has such a run, and little prose does. */
const LONG_WORD = /[\w+/.-]{24}/;

/** The rules are called directly, because secretlint's engine is asynchronous. */
function bySecretlint(content: string): SecretRange[] {
  const found: SecretRange[] = [];
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: { range: SecretRange }) => found.push(range),
  };
  for (const rule of LONG_WORD.test(content) ? rules : []) {
    if (UNFIT_RULES.test(rule.meta.id)) continue;
    void rule.create(context as never, {}).file?.({ content } as never);
  }
  return found;
}

/** Shapes that secretlint lacks, or knows only at one length. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\:,]*(?:-----END [A-Z ]{0,20}KEY-----)?/,
  /(?:sk|glpat|xox[abeprs]|xai|tvly|pplx)-(?=[\w-]{0,200}\d)(?=[\w-]{0,200}(?:[A-Z]|\w{16}))[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /(?:gh[pousr]|github_pat|gsk|hf|npm|whsec)_(?=\w{0,200}[A-Z\d])\w{30,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];
/** In quoted JSON a word can also start after an escaped line break. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const ANY_SHAPE = new RegExp(
  `${WORD_START}(${SHAPES.map((shape) => shape.source).join('|')})`,
  'g',
);

const SECRET = 'secret(?:[_-]access)?(?:[_-]?key)?';
const TOKEN = '(?:access|api|auth|bot|refresh|session)[_-]?token';
const NAME = `(?:(?:api|account|private)[_-]?key|${SECRET}|${TOKEN}|pass(?:word|wd|phrase))`;
/** The quotes may be escaped, as in JSON that an error quotes. */
const QUOTE = String.raw`\\{0,3}["']`;
const IS = String.raw`(?:${QUOTE})? ?[:=] ?`;
/** It does not end in a sentence's punctuation. */
const BARE = String.raw`([a-z\d][^\s"'\`\\,;&}]{5,}(?<![.:)\]]))`;

const isValue = (value: string) => !isPlaceholder(value);
/** Without quotes it takes a digit to tell a value from prose or code. */
const isBareValue = (value: string) => /\d/.test(value) && !/[[(]/.test(value) && isValue(value);

/** In each, the value is the first group and ends the match. */
const PATTERNS: [RegExp, (value: string) => boolean][] = [
  [ANY_SHAPE, () => true],
  [/\b(?:Bearer|Authorization\W{1,8}(?:Basic|Token)) ([\w.~+/-]{12,}=*)/gi, couldBeSecret],
  [/:\/\/[^\s:/@"']{0,100}:([^\s/"'`,]{1,200})(?=@)/g, isValue],
  [/\bcurl\b.{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']+)/g, isValue],
  [/[?&](?:token|sig|x-amz-signature)=([\w%.~+/=-]{20,})/gi, isBareValue],
  [new RegExp(String.raw`${NAME}${IS}${QUOTE}([^\s"'\\]{6,})(?=${QUOTE}|$)`, 'gi'), isValue],
  [new RegExp(`${NAME}${IS}${BARE}`, 'gi'), isBareValue],
  [new RegExp(`${NAME} is ["'\`]?${BARE}`, 'gi'), (one) => isBareValue(one) && couldBeSecret(one)],
  [
    new RegExp(String.raw`--(?:\w+-)?${NAME}(?:=| +)["']?([^\s"'\\-][^\s"'\\]{3,})`, 'gi'),
    couldBeSecret,
  ],
  [/--token(?:=| +)["']?([^\s"'\\-][^\s"'\\]{3,})/g, couldBeSecret],
];

export function rangesByRule(text: string): SecretRange[] {
  // Far quicker than `matchAll` on the many texts that hold nothing.
  const present = PATTERNS.filter(([pattern]) => text.search(pattern) >= 0);
  const own = present.flatMap(([pattern, isSecret]) =>
    [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: value = '', index }): SecretRange[] => {
      const end = index + whole.length;
      return isSecret(value) ? [[end - value.length, end]] : [];
    }),
  );
  return [...bySecretlint(text), ...own];
}

const FIELD = new RegExp(`${NAME}$`, 'i');

/** Whether a JSON member's name shows its value to be a credential. */
export const isSecretField = (name: string, value: string) =>
  FIELD.test(name) && /^\S{6,}$/.test(value) && isValue(value);
