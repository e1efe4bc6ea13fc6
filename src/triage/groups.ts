import { hashOf } from '../experiment/investigation';
import type { TriageGroup } from '../reports/triage';
import { memoized } from '../trace/collections';
import { groupBy } from '../trace/lookup';
import type { Digest } from './digest';
import { titleOf } from './symptoms';

/** What some runs have in common. Each failed run points to one. */
export type Heading = Pick<TriageGroup, 'title' | 'basis' | 'cause' | 'regression' | 'rule'> & {
  /** The same for the same finding, whatever else the files hold. */
  key: string;
};

export const idOf = ({ key }: Heading) => hashOf(key).slice(0, 6);

/** Every failed run is under exactly one heading: its symptom's, until it is moved. */
export function createGroups(runs: Digest[]) {
  const failed = runs.filter(({ outcome }) => outcome === 'failed');
  const headings = new Map<Digest, Heading>();
  for (const [title = '', alike] of groupBy(failed, ({ symptom }) => symptom?.title)) {
    const heading: Heading = { key: title, title, basis: 'step' };
    for (const run of alike) headings.set(run, heading);
  }
  return {
    /** A run that is moved comes after those that were moved before it. */
    move(run: Digest, heading: Heading): void {
      // What is left of a group is another group, or `fix` could not tell which is meant.
      const left = headings.get(run);
      if (left?.basis === 'step') left.key = `rest of ${left.title}`;
      headings.delete(run);
      headings.set(run, heading);
    },
    isProven: (run: Digest) => headings.get(run)?.basis === 'proof',
    /** What a search for a cause ended with, where it found none. */
    misses: new Map<Digest, string>(),
    /** For each proven cause, the failures that it was tested on and does not explain. */
    ruledOut: memoized<Heading, Set<Digest>>(() => new Set()),
    /** Largest first. */
    list: () =>
      [...groupBy([...headings], ([, heading]) => heading)]
        .map(([heading, entries]) => {
          const members = entries.map(([run]) => run);
          const symptoms = members.flatMap(({ symptom }) => symptom ?? []);
          const title = heading.basis === 'step' ? titleOf(symptoms) : heading.title;
          return { heading, title, members };
        })
        .sort((a, b) => b.members.length - a.members.length),
  };
}

export type Groups = ReturnType<typeof createGroups>;
