const MASK = '[secret]';

/** Credentials that their shape gives away. */
const SHAPES = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\:,]*(?:-----END [A-Z ]{0,20}KEY-----)?/,
    /\bsk-(?=[\w-]{0,200}\d)[\w-]{20,}/,
    /\b[sr]k_(?:live|test)_\w{16,}/,
    /\b(?:gh[pousr]|github_pat|gsk|hf|npm|whsec)_(?=\w{0,200}[A-Z\d])\w{30,}/,
    /\b(?:glpat|xox[abeprs]|xai|tvly|pplx)-(?=[\w-]{0,200}\d)[\w-]{20,}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /\bAIza[\w-]{35}/,
    /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
  ]
    .map((shape) => shape.source)
    .join('|'),
  'g',
);

const NAME = '(?:api[_-]?key|secret(?:[_-]access)?(?:[_-]?key)?|(?:access|auth|refresh)[_-]?token)';
const PASSWORD = '(?:password|passwd)';
/** The quotes may be escaped, as in JSON inside JSON. */
const QUOTE = String.raw`\\{0,3}["']`;
const IS = String.raw`(?:${QUOTE})? ?[:=] ?`;

/** Credentials that what stands before them gives away. The first group is kept. */
const LABELLED = [
  /(\b(?:Bearer|Authorization\W{1,8}Basic) )(?=[\w.~+/-]{0,200}[\d=])[\w.~+/-]{12,}=*/gi,
  /(:\/\/[^\s:/@"']{0,100}:)[^\s/@"']{1,200}(?=@)/g,
  new RegExp(String.raw`((?:${NAME}|${PASSWORD})${IS}${QUOTE})[^\s"'\\]{6,}`, 'gi'),
  // Without quotes it takes a digit to tell a value from prose or a variable's name.
  new RegExp(
    String.raw`((?:${NAME}|${PASSWORD})${IS})(?=[^\s"'\\,;&]{0,200}\d)[a-z\d][^\s"'\\,;&}]{7,}`,
    'gi',
  ),
];

/** Hides obvious credentials from a critic or judge. A replay sends the prompt as it was. */
export function maskSecrets(text: string): string {
  const withoutShapes = text.replace(SHAPES, MASK);
  return LABELLED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), withoutShapes);
}
