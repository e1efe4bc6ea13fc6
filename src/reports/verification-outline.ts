import { type Advice, type Block, outlineMarkdown, outlineText } from './outline';
import { REACHES, totalOf } from './verdicts';
import type { Verification, VerifyReason } from './verification';
import { brokenOutline } from './other-runs';
import { spentLine } from './wording';

const SUMMARIES: Record<VerifyReason, string> = {
  fixed: 'Fixed.',
  still_fails: 'Not fixed: the failure is still there.',
  breaks_good_runs: 'Not fixed: the edit does harm.',
  nothing_edited:
    'Cannot tell: no prompt, document or tool description that the call used has been edited.',
  edit_not_found: 'Cannot tell: the source has changed in a way that a replay cannot follow.',
  beyond_replay:
    "Cannot tell: the edit acts on an earlier call's choice, which a replay of this call cannot show.",
  may_not_be_sent: 'Cannot tell: the new wording works, but the agent may not send it.',
  other_scenario: 'Cannot tell: the agent did not run as it was recorded.',
  only_changed:
    'Cannot tell: the output changed, but the judge does not show that it is right. Say what a right answer looks like.',
  not_reproduced: 'Cannot tell: no run without the edit shows the failure.',
  undecided: 'Cannot tell: the re-runs did not decide. A larger budget may.',
  cancelled: 'Cannot tell: it was cancelled.',
};

/** Whether a run of the agent itself would give the answer. */
export const needsAgent = (reason: VerifyReason) =>
  ['edit_not_found', 'beyond_replay', 'may_not_be_sent'].includes(reason);

/** The verdict and the reasons for doubt. */
export function verifySummary(reason: VerifyReason, doubts: string[]): string {
  const again = reason === 'other_scenario' && 'Verify again with the recorded input and model.';
  return [SUMMARIES[reason], ...doubts, again].filter(Boolean).join(' ');
}

/** A whole verification as one paragraph, for a notification. */
export function verdictMessage(result: Verification): string {
  const { summary, evidence, approximations, warnings } = result;
  const { edited, unedited } = evidence;
  const counts = [
    `With the edit: right ${edited.fixed} of ${totalOf(edited)}.`,
    ...(totalOf(unedited) > 0
      ? [`Without it: wrong ${unedited.same} of ${totalOf(unedited)}.`]
      : []),
    `It took ${spentLine(result)}.`,
    ...(approximations.length > 0 ? ['It is an approximation.', ...approximations] : []),
  ];
  return [summary, ...(totalOf(edited) > 0 ? counts : []), ...warnings].join(' ');
}

function factsOf(result: Verification): string[] {
  const { evidence, reruns, reach } = result;
  if (reruns === 0) return [];
  const { edited, unedited, unedited_from } = evidence;
  const when = unedited_from === 'saved_runs' ? ', in the saved run' : '';
  return [
    `now: fixed ${edited.fixed}, wrong ${edited.same} of ${totalOf(edited)}`,
    totalOf(unedited) > 0
      ? `unedited: wrong ${unedited.same} of ${totalOf(unedited)}${when}`
      : 'unedited: not run',
    `causal: ${REACHES[reach]}, ${spentLine(result)}`,
  ];
}

function outlineOf(result: Verification, advice: Advice): Block[] {
  const { summary, reason, edits, old_output, new_output, approximations, warnings } = result;
  // A summary saved in format 1 already ends with this advice.
  const lacksAdvice = needsAgent(reason) && !summary.includes('Re-run the agent with');
  const step = lacksAdvice && advice.rerunAgent?.(result.agent_command);
  return [
    step ? `${summary} ${step}` : summary,
    { items: factsOf(result) },
    ...edits.map((edit) => ({ title: `${edit.file}:${edit.line}`, diff: edit })),
    new_output !== null && { title: 'Output', diff: { before: old_output, after: new_output } },
    ...brokenOutline(result.broken ?? []),
    { items: [...approximations, ...warnings].map((note) => `Note: ${note}`) },
  ];
}

export const verificationText = (result: Verification, advice: Advice = {}) =>
  outlineText(outlineOf(result, advice));

export const verificationMarkdown = (result: Verification) =>
  outlineMarkdown('Verification', outlineOf(result, {}));
