import type { Clue } from './clue';
import { runsCode } from './run/actions';
import type { Run } from './run/run';

/** Code that a model wrote decides the result, and a run that ends without error may be wrong. */
export function writtenCode({ actions }: Run): Clue[] {
  return actions.flatMap((action): Clue[] => {
    if (!action.caller || !runsCode(action)) return [];
    const sentence = `It wrote the code that ${action.name} ran.`;
    return [{ span: action.caller, isFault: false, fixType: 'prompt', sentence }];
  });
}
