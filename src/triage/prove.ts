// Proves a cause on one run of the largest group, tests it on all the others, and goes on with the rest.
import { createErrorBudget, type ErrorBudget } from '../experiment/evidence';
import { type Investigation, Stopped } from '../experiment/investigation';
import { partOf } from '../experiment/part';
import type { RecordedRun } from '../experiment/recorded-runs';
import { quote } from '../reports/wording';
import { asSentence } from '../trace/words';
import type { Change } from '../trace/change';
import type { Digest } from './digest';
import type { Groups, Heading } from './groups';
import { testCure } from './spread';
import { byTypicality } from './features';

/** A cause that was proven on one run, or else why none was. */
export type Searched = { heading: Heading; change: Change } | { miss: string };

export interface Proving {
  groups: Groups;
  /** The failed runs that can be replayed and judged. Each has one call: its wrong step. */
  runs: Map<Digest, RecordedRun>;
  deterministic: boolean;
  /** Re-runs of `part` are of this run. All the searches share one bound on false proofs. */
  search(run: Digest, part: Investigation, errorBudget: ErrorBudget): Promise<Searched>;
  onStage?(text: string): void;
}

/** Most real failures have no removable cause, so no one run may take the whole budget. */
const RERUNS_A_SEARCH = 60;
const MISSES_A_GROUP = 2;

export async function proveGroups(proving: Proving, investigation: Investigation): Promise<void> {
  const { groups, runs } = proving;
  const errorBudget = createErrorBudget();
  const digests = new Map([...runs].map(([digest, run]) => [run, digest]));
  for (let next = nextToSearch(proving); next; next = nextToSearch(proving)) {
    const [run, at] = [runs.get(next), runs.get(next)?.calls[0]];
    if (!run || !at) return;
    proving.onStage?.(`Looking for a cause in ${quote(next.name, 80)}`);
    const part = partOf(investigation, RERUNS_A_SEARCH, {
      subject: run.subjectAt(at),
      key: run.fingerprint,
    });
    const found = await proving
      .search(next, part, errorBudget)
      .catch((error: unknown): Searched => {
        if (error instanceof Stopped) return { miss: 'Undecided.' };
        throw error;
      });
    if ('miss' in found) {
      part.throwIfWholeStopped();
      groups.misses.set(next, `Searched in ${quote(next.name, 80)}: ${found.miss}`);
      continue;
    }
    // A noisy run can miss a cause's test and then show that cause itself. Others may have too.
    const { heading } =
      groups.list().find((group) => group.heading.key === found.heading.key) ?? found;
    groups.move(next, heading);
    const others = [...runs].flatMap(([digest, other]) => (groups.isProven(digest) ? [] : other));
    if (others.length > 0)
      proving.onStage?.(`Proven: ${asSentence(heading.title)} Testing it on the other failures`);
    const tested = testCure(investigation, found.change, others, proving.deterministic);
    for await (const [other, isCured] of tested) {
      const digest = digests.get(other);
      if (digest && isCured) groups.move(digest, heading);
      else if (digest) groups.ruledOut(heading).add(digest);
    }
  }
}

/** The most typical run of the largest group that is still worth a search. */
function nextToSearch({ groups, runs }: Proving): Digest | undefined {
  for (const { heading, members } of groups.list()) {
    const missed = members.filter((run) => groups.misses.has(run));
    if (heading.basis === 'proof' || missed.length >= MISSES_A_GROUP) continue;
    // What a run with no cause had is no reason to pick another, or that search would be repeated.
    const best = byTypicality(members, missed).find(
      (run) => runs.has(run) && !groups.misses.has(run),
    );
    if (best) return best;
  }
  return undefined;
}
