import type { Range } from '../../trace/sentences';

/** A run of tokens, by index, and the run that took its place. Either may be empty. */
export interface Hunk {
  old: Range;
  now: Range;
}

type Tokens = readonly { text: string }[];

/** Past this, the table of a longest common subsequence costs more than a finer answer is worth. */
const MOST_CELLS = 16_000_000;

/** The one stretch that holds every difference. */
export function outerHunk(old: Tokens, now: Tokens): Hunk {
  let [start, oldEnd, nowEnd] = [0, old.length, now.length];
  while (start < Math.min(oldEnd, nowEnd) && old[start]?.text === now[start]?.text) start += 1;
  while (start < Math.min(oldEnd, nowEnd) && old[oldEnd - 1]?.text === now[nowEnd - 1]?.text) {
    oldEnd -= 1;
    nowEnd -= 1;
  }
  return { old: { start, end: oldEnd }, now: { start, end: nowEnd } };
}

export function diffTokens(old: Tokens, now: Tokens): Hunk[] {
  const outer = outerHunk(old, now);
  const { start } = outer.old;
  const [a, b] = [old.slice(start, outer.old.end), now.slice(start, outer.now.end)];
  if (a.length * b.length > MOST_CELLS) return [outer];
  const common = commonLengths(a, b);
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
    if (a[i]?.text === b[j]?.text) {
      [i, j, open] = [i + 1, j + 1, undefined];
      continue;
    }
    if (!open) {
      open = {
        old: { start: start + i, end: start + i },
        now: { start: start + j, end: start + j },
      };
      hunks.push(open);
    }
    const deletes = j === b.length || (i < a.length && common(i + 1, j) >= common(i, j + 1));
    if (deletes) open.old.end = start + ++i;
    else open.now.end = start + ++j;
  }
  return hunks;
}

/** The length of the longest common subsequence of `a` from `i` and `b` from `j`. */
function commonLengths(a: Tokens, b: Tokens): (i: number, j: number) => number {
  const width = b.length + 1;
  const table = new Uint16Array((a.length + 1) * width);
  const at = (i: number, j: number) => table[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i -= 1) {
    for (let j = b.length - 1; j >= 0; j -= 1) {
      const isSame = a[i]?.text === b[j]?.text;
      table[i * width + j] = isSame ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  return at;
}
