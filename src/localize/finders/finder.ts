import type { ErrorBudget } from '../../experiment/evidence';
import type { SearchSpace, UnitSet } from '../proof/search-space';
import type { Trials } from '../belief/trials';

export interface FinderContext {
  space: SearchSpace;
  /** Every run of this search so far, the baseline included. */
  history: Trials;
  errorBudget: ErrorBudget;
  /** Re-runs for each probe, where a finder takes a majority. */
  samples: number;
  /** The search's suspects, best first, each with the steps from its origin to the trigger. */
  suspects: readonly { units: UnitSet; path: readonly string[] }[];
}

export type FinderResult =
  | { type: 'confirmed'; units: UnitSet; onlyChanges?: boolean }
  /** The runs show that changing these units does not help. */
  | { type: 'nothing' }
  /** The finder ran out of ideas, which rules nothing out. */
  | { type: 'undecided' };

/** Proposes candidates. Only `confirm` can turn one into a cause. */
export type Finder = (context: FinderContext) => Promise<FinderResult>;
