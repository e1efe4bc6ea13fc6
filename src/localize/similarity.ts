import { wordsOf } from '../trace/words';

/** For each output, how much of it each text accounts for, from 0 to 1. */
export type Similarity = (texts: string[], outputs: string[]) => Promise<Float32Array[]>;

/** Enough to tell what a text is about; the rest of a huge one is usually encoded data. */
const LONGEST_TEXT = 20_000;

/** The cosine between sets of words, in which a word counts for less the more texts hold it. */
export const sharedWords: Similarity = (texts, outputs) => {
  const holders = new Map<string, number[]>();
  texts.forEach((text, index) => {
    for (const word of wordsOf(text.slice(0, LONGEST_TEXT))) {
      const known = holders.get(word);
      if (!known) holders.set(word, [index]);
      else if (known.at(-1) !== index) known.push(index);
    }
  });
  const weight = (count: number) => Math.log(1 + texts.length / count) ** 2;
  // A text of one or two words would otherwise match perfectly by chance.
  const sizes = new Float32Array(texts.length).fill(weight(1));
  for (const indexes of holders.values()) {
    const each = weight(indexes.length);
    for (const index of indexes) sizes[index] = (sizes[index] ?? 0) + each;
  }
  const rows = outputs.map((output) => {
    const shared = new Float32Array(texts.length);
    let outputSize = 0;
    for (const word of new Set(wordsOf(output.slice(0, LONGEST_TEXT)))) {
      const indexes = holders.get(word) ?? [];
      const each = weight(Math.max(1, indexes.length));
      outputSize += each;
      for (const index of indexes) shared[index] = (shared[index] ?? 0) + each;
    }
    return shared.map(
      (common, index) => common && common / Math.sqrt(outputSize * (sizes[index] ?? 1)),
    );
  });
  return Promise.resolve(rows);
};

const LONGEST_EMBEDDED = 4000;

/** The cosine between embeddings, measured from that of a typical, unrelated text. */
export function sharedMeaning(embed: (texts: string[]) => Promise<number[][]>): Similarity {
  return async (texts, outputs) => {
    const inputs = [...texts, ...outputs].map((text) => text.slice(0, LONGEST_EMBEDDED) || '-');
    const vectors = await embed(inputs);
    return vectors.slice(texts.length).map((output) => {
      const cosines = Float32Array.from(vectors.slice(0, texts.length), (text) =>
        cosine(text, output),
      );
      const typical = Math.min(0.99, cosines.toSorted()[Math.floor(texts.length / 3)] ?? 0);
      return cosines.map((value) => Math.max(0, (value - typical) / (1 - typical)));
    });
  };
}

function cosine(a: number[], b: number[]): number {
  const dot = (x: number[], y: number[]) => x.reduce((total, n, i) => total + n * (y[i] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}
