import type { AblationReport } from '../../findings/diagnosis';
import { replyText } from '../../trace/conversation';
import { asText } from '../../trace/json';
import { requireSpan } from '../../trace/lookup';
import type { Case } from '../briefing';
import type { AblationSettings } from './settings';

const UNREPEATED =
  'Under a budget each span is run once, so this proof holds only if the runner always comes out ' +
  'the same. If it calls a live model, leave out the budget to have each effect repeated.';

/** Warnings about rises of the score that show less than they seem to. */
export function doubtsAbout(
  { trace, output }: Case,
  { deterministic, budget }: AblationSettings,
  { tests, placeholder }: AblationReport,
): string[] {
  const harmful = tests.filter(({ result }) => result === 'harmful');
  const isUnrepeated = harmful.length > 0 && deterministic === 'expected' && budget !== undefined;
  const answer = harmful.findLast(({ node_id }) => {
    const span = requireSpan(trace, node_id);
    return (
      output !== '' && (replyText(span.call?.reply) || asText(span.output)).trimEnd() === output
    );
  });
  const meaning =
    placeholder === 'ideal'
      ? 'so the ideal answer in its place raises the score wherever the fault lies.'
      : 'and the run scores better with it blanked. Check that the judge fails an empty answer.';
  return [
    ...(isUnrepeated ? [UNREPEATED] : []),
    ...(answer ? [`The output of ${answer.node_name} is the run's answer, ${meaning}`] : []),
  ];
}
