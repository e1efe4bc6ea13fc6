import { current, update, useStore } from '../store';
import type { Draft } from './draft';

export const editDraft = (patch: Partial<Draft>) =>
  update({ draft: { ...current().draft, ...patch } });

/** Gives the `value` and `onChange` of any field of the form. */
export function useDraft() {
  const draft = useStore((state) => state.draft);
  return <Key extends keyof Draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: Draft[Key]) => editDraft({ [key]: value }),
  });
}
