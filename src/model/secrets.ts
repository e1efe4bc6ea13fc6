const MASK = '[secret]';

/** Credentials that their shape gives away. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\:,]*(?:-----END [A-Z ]{0,20}KEY-----)?/,
  /sk-(?=[\w-]{0,200}\d)[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /(?:gh[pousr]|github_pat|gsk|hf|npm|whsec)_(?=\w{0,200}[A-Z\d])\w{30,}/,
  /(?:glpat|xox[abeprs]|xai|tvly|pplx)-(?=[\w-]{0,200}\d)[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];
/** In JSON text a word can also start after an escaped line break. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const ANY_SHAPE = new RegExp(
  `${WORD_START}(?:${SHAPES.map((shape) => shape.source).join('|')})`,
  'g',
);

const SECRET = 'secret(?:[_-]access)?(?:[_-]?key)?';
const NAME = `(?:api[_-]?key|${SECRET}|(?:access|auth|refresh)[_-]?token|password|passwd)`;
/** The quotes may be escaped, as in JSON inside JSON. */
const QUOTE = String.raw`\\{0,3}["']`;
const IS = String.raw`(?:${QUOTE})? ?[:=] ?`;

/** Credentials that what stands before them gives away. The first group is kept. */
const LABELLED = [
  /(\b(?:Bearer|Authorization\W{1,8}Basic) )(?=[\w.~+/-]{0,200}[\d=])[\w.~+/-]{12,}=*/gi,
  /(:\/\/[^\s:/@"']{0,100}:)[^\s/@"']{1,200}(?=@)/g,
  new RegExp(String.raw`(${NAME}${IS}${QUOTE})[^\s"'\\]{6,}`, 'gi'),
  // Without quotes it takes a digit to tell a value from prose or a variable's name.
  new RegExp(String.raw`(${NAME}${IS})(?=[^\s"'\\,;&]{0,200}\d)[a-z\d][^\s"'\\,;&}]{7,}`, 'gi'),
];

/** Hides obvious credentials from a critic or judge. A replay sends the prompt as it was. */
export function maskSecrets(text: string): string {
  const withoutShapes = text.replace(ANY_SHAPE, MASK);
  return LABELLED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), withoutShapes);
}
