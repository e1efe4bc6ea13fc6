export interface Term {
  /** The form in which terms are compared: "1,200.50" and "1200.5" agree. */
  key: string;
  text: string;
  kind: 'figure' | 'name' | 'word';
}

/** Addresses, file paths, encoded bytes and the numbers of list items say nothing by themselves. */
const NOT_PROSE = /https?:\/\/\S+|(?:\/[\w.-]+){2}\S*|[\w+/=]{40,}|^ *\d+[.)] /;
/** "A7", "ORD-4821" and "gpt-4o" are names. */
const LABEL = /\b[a-z]{1,12}[-_]?\d[\w-]*/;
/** One digit is found almost anywhere, so it counts only together with its unit. */
const FIGURE = /\d+(?:[.,]\d+)+|\d\d+|\d \p{L}{3,}/u;
const WORD = /\p{L}{4,}/u;

const TERM = new RegExp(
  `${NOT_PROSE.source}|(${LABEL.source})|(${FIGURE.source})|(${WORD.source})`,
  'gimu',
);
const SENTENCE_START = /(^|[.!?:\n])[\s*#"'-]*$/;

/** The distinct figures, names and longer words of a text, by key. */
export function termsOf(source: string): Map<string, Term> {
  const terms = new Map<string, Term>();
  for (const { 0: text, 1: label, 2: figure, 3: word, index } of source.matchAll(TERM)) {
    const key = figure ? figureKey(figure) : (label ?? word)?.toLowerCase();
    if (key === undefined || terms.has(key)) continue;
    const isName = label !== undefined || (key !== text && !startsSentence(source, index));
    terms.set(key, { key, text, kind: figure ? 'figure' : isName ? 'name' : 'word' });
  }
  return terms;
}

function figureKey(figure: string): string {
  const digits = figure.replaceAll(',', '').toLowerCase();
  return /^\d+\.\d+$/.test(digits) ? digits.replace(/\.?0*$/, '') : digits;
}

function startsSentence(text: string, index: number): boolean {
  return SENTENCE_START.test(text.slice(Math.max(0, index - 8), index));
}
