import { confirm } from '../proof/confirm';
import type { UnitSet } from '../proof/search-space';
import { minimize, type Probe } from '../proof/minimize';
import type { FinderContext, FinderResult } from './finder';

/** Shrinks a set whose change seemed to work, and puts what is left to the confirmation. */
export async function settle(
  working: UnitSet,
  probe: Probe,
  { space, history, errorBudget }: FinderContext,
): Promise<FinderResult> {
  const units = await minimize(working, probe);
  const isConfirmed = await confirm(space, units, { errorBudget, history });
  return isConfirmed ? { type: 'confirmed', units } : { type: 'undecided' };
}
