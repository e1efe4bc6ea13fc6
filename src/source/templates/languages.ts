import type { Quoting } from './template';

/** Enough of a language's grammar to tell its strings from its comments and code. */
export interface Language {
  /** Matches a bracket, something to skip, or in group 1 what opens a string. */
  tokens: RegExp;
  quotingOf(opening: string): Quoting;
  /** The operator that joins strings, as a pattern. */
  plus: string;
}

const SLASH_COMMENTS = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASH_COMMENTS = '#.*';
const REGEX_LITERAL = String.raw`/(?<=(?:[(,=:[!&|?{;]|=>|\breturn)\s{0,40}/)(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,300}/`;

const tokens = (skipped: string, openings: string) =>
  new RegExp(String.raw`${skipped}|(${openings})|[()[\]{}]`, 'g');

const quoteOf = (opening: string) => opening.replace(/^[^'"`]+/, '');

export const python: Language = {
  tokens: tokens(HASH_COMMENTS, String.raw`(?:\b[rRbBuUfFtT]{1,2})?(?:"""|'''|"|')`),
  plus: String.raw`\+`,
  quotingOf: (opening) => ({
    quote: quoteOf(opening),
    raw: /r/i.test(opening),
    opener: /[ft]/i.test(opening) ? '{' : undefined,
  }),
};

export const javascript: Language = {
  tokens: tokens(`${SLASH_COMMENTS}|${REGEX_LITERAL}`, '(?:\\bString\\.raw)?`|"|\''),
  plus: String.raw`\+`,
  quotingOf: (opening) => ({
    quote: quoteOf(opening),
    raw: opening.startsWith('String'),
    opener: opening.endsWith('`') ? '${' : undefined,
  }),
};

export const json: Language = {
  tokens: tokens(SLASH_COMMENTS, `"|'`),
  plus: String.raw`\+`,
  quotingOf: (quote) => ({ quote }),
};

export const toml: Language = {
  tokens: tokens(HASH_COMMENTS, `"""|'''|"|'`),
  plus: String.raw`\+`,
  quotingOf: (quote) => ({ quote, raw: quote.startsWith("'") }),
};

/** Go, Java, Kotlin, C#, Rust, Swift, C and their like. */
export const curly: Language = {
  tokens: tokens(String.raw`${SLASH_COMMENTS}|'(?:\\.|[^'\\])'`, '[@$]{0,2}(?:"""|")|`'),
  plus: String.raw`(?:\+|<<)`,
  quotingOf: (opening) => ({
    quote: quoteOf(opening),
    raw: /[@`]/.test(opening),
    opener: opening.includes('$') ? '{' : undefined,
  }),
};

/** Ruby, PHP, Perl, Elixir, R and shells. */
export const scripting: Language = {
  tokens: tokens(String.raw`${HASH_COMMENTS}|(?<=^|\s)//.*`, `"""|"|'`),
  plus: String.raw`(?:\+|<<|<>|\.(?!\w))`,
  quotingOf: (quote) => ({ quote }),
};
