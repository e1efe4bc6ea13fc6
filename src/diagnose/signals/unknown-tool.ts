import { listed, type Clue } from './clue';
import { succeeded } from './run/actions';
import { isUnknownTool } from './run/recovery';
import type { Run } from './run/run';

export function unknownTools({ actions, isRecovered }: Run): Clue[] {
  // One that ran well does exist: providers add tools of their own to those that a request lists.
  const unknown = actions.filter((action) => isUnknownTool(action) && !succeeded(action));
  return unknown.map((action) => {
    const offered = action.caller?.call?.request.tools.map(({ name }) => name) ?? [];
    const choice = offered.length > 0 ? ` It was offered ${listed(offered)}.` : '';
    return {
      span: action.author,
      isFault: !isRecovered(action),
      fixType: 'routing',
      sentence: `It called ${listed([action.name])}, a tool that does not exist.${choice}`,
      quote: action.failure?.message,
    };
  });
}
