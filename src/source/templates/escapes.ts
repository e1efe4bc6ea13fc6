const ESCAPE =
  /\\(?:u\{(\p{AHex}{1,6})\}|u(\p{AHex}{4})|U(\p{AHex}{8})|x(\p{AHex}{2})|N\{[\w -]+\}|\r\n|[^])/uy;

const SIMPLE: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '', '\r\n': '' };

/** Decodes the backslash escape at `index`. One that is not known stands for itself. */
export function readEscape(source: string, index: number): { text: string; end: number } {
  ESCAPE.lastIndex = index;
  const match = ESCAPE.exec(source);
  if (!match) return { text: '\\', end: index + 1 };
  const end = ESCAPE.lastIndex;
  const digits = match[1] ?? match[2] ?? match[3] ?? match[4];
  if (digits !== undefined) {
    return { text: String.fromCodePoint(Math.min(parseInt(digits, 16), 0x10ffff)), end };
  }
  const body = match[0].slice(1);
  if (body.startsWith('N{')) return { text: '\uFFFD', end };
  return { text: SIMPLE[body] ?? (/^[\\'"`$/]$/.test(body) ? body : match[0]), end };
}
