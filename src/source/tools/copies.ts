// A workspace may define one tool several times, in other languages or for other agents.
import type { Place } from '../files/source-file';
import { type ToolLanguage, languageOf } from './languages';

/** Shares of the best score. */
const IS_A_COPY = 0.8;
/** What a copy that fits worse loses, so that it is still listed, but is not offered as a choice. */
const MOST_LOST = 0.25;

/** What else the trace shows of the program that ran. It is looked up only if there are copies. */
export interface Clues {
  languages: Set<ToolLanguage>;
  /** For each of its other tools, and for each of its prompts, where that is written. */
  tools: Place[][];
  prompts: Place[][];
}

const filesOfBest = (places: Place[]) => [
  ...new Set(
    places
      .filter(({ score }) => score >= IS_A_COPY * (places[0]?.score ?? 0))
      .map(({ file }) => file.path),
  ),
];

function sharedDepth(a: string, b: string): number {
  const theirs = b.split('/');
  const depth = a.split('/').findIndex((name, at) => name !== theirs[at]);
  return depth < 0 ? Infinity : depth;
}

function nearest(copies: string[], file: string): string[] {
  const deepest = Math.max(...copies.map((copy) => sharedDepth(copy, file)));
  return copies.filter((copy) => sharedDepth(copy, file) === deepest);
}

/**
 * Gives the function that lowers a place for belonging to a copy that fits the trace worse.
 * `definitions` come best first. The language, the other tools and the prompts count alike.
 */
export function preferenceAmong(definitions: Place[], look: () => Clues | undefined) {
  const copies = filesOfBest(definitions);
  const clues = copies.length > 1 ? look() : undefined;
  if (!clues) return (place: Place) => place;
  const { languages, tools, prompts } = clues;
  const shareNear = (copy: string, found: Place[][]) => {
    const known = found.map(filesOfBest).filter((files) => files.length > 0);
    const near = known.filter((files) => files.some((one) => nearest(copies, one).includes(copy)));
    return near.length / (known.length || 1);
  };
  const isForeign = (file: string) => {
    const language = languageOf(file);
    return language !== undefined && languages.size > 0 && !languages.has(language);
  };
  const fits = new Map(
    copies.map((copy) => [copy, shareNear(copy, tools) + shareNear(copy, prompts)]),
  );
  const fitOf = (file: string) =>
    Math.max(...nearest(copies, file).map((copy) => fits.get(copy) ?? 0)) - Number(isForeign(file));
  const best = Math.max(...copies.map(fitOf));
  return (place: Place): Place => {
    const shortfall = Math.min(1, Math.max(0, best - fitOf(place.file.path)));
    return { ...place, score: place.score * (1 - MOST_LOST * shortfall) };
  };
}
