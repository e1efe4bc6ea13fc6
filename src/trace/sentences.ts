export interface Range {
  start: number;
  end: number;
}

const PARAGRAPH_BREAK = /\n[^\S\n]*\n/g;
const SENTENCE_END = /[.!?…।؟۔]["'”’)\]*_]*(?=\s)|[。！？]["”」』）]*|\n/g;
const NOT_AN_END =
  /(?:^\W*(?:\d{1,3}|[a-z])|\b(?:e\.g|i\.e|vs|cf|approx|Mrs?|Ms|Dr|Prof|St|Fig|[A-Z]|[ap]\.m))\.$/;
/** These end a sentence only before a capital. */
const MAY_RUN_ON = /\b(?:Inc|Ltd|Corp|Co|etc|No|al)\.$/;
/** A line that starts in lower case, and is not a `key: value` entry, continues a wrapped one. */
const CONTINUATION = /[^\S\n]*(?![\w-]+(?::\s|\s?=))\p{Ll}/uy;
const SHORTEST_WRAPPED_LINE = 30;

const whole = (text: string): Range => ({ start: 0, end: text.length });

/** The range without the white space around it, or nothing when it is blank. */
export function trimmed(text: string, { start, end }: Range): Range[] {
  const stretch = text.slice(start, end);
  const from = end - stretch.trimStart().length;
  return from === end ? [] : [{ start: from, end: start + stretch.trimEnd().length }];
}

function cutAt(text: string, range: Range, cuts: number[]): Range[] {
  const edges = [range.start, ...cuts.map((cut) => range.start + cut), range.end];
  return edges.slice(1).flatMap((end, i) => trimmed(text, { start: edges[i] ?? end, end }));
}

export function splitParagraphs(text: string, range = whole(text)): Range[] {
  const breaks = text.slice(range.start, range.end).matchAll(PARAGRAPH_BREAK);
  return cutAt(
    text,
    range,
    Array.from(breaks, ({ index }) => index),
  );
}

/** Sentences, list items and lines that stand alone. */
export function splitSentences(text: string, range = whole(text)): Range[] {
  const stretch = text.slice(range.start, range.end);
  const cuts: number[] = [];
  let lineStart = 0;
  for (const { 0: mark, index } of stretch.matchAll(SENTENCE_END)) {
    const end = index + mark.length;
    if (mark === '\n') {
      if (!isWrapped(stretch, lineStart, end)) cuts.push(end);
      lineStart = end;
    } else {
      const lastWords = stretch.slice(Math.max(cuts.at(-1) ?? 0, end - 16), end);
      const runsOn = MAY_RUN_ON.test(lastWords) && !/^\s+\p{Lu}/u.test(stretch.slice(end, end + 4));
      if (!runsOn && !NOT_AN_END.test(lastWords)) cuts.push(end);
    }
  }
  return cutAt(text, range, cuts);
}

function isWrapped(text: string, lineStart: number, nextLine: number): boolean {
  CONTINUATION.lastIndex = nextLine;
  const line = text.slice(lineStart, nextLine).trim();
  return (
    line.length >= SHORTEST_WRAPPED_LINE && !/^#|[:;{}]$/.test(line) && CONTINUATION.test(text)
  );
}
