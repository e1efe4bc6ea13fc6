// The script for examples/planner-coder. The planner repeats what the notes say about an even
// count, and the coder does what the plan says.

const TAKES_LOWER = /\b(lower|smaller|lesser|first) (one )?of the two\b/i;

export const fits = ({ system }) => /you are the (planner|coder)/i.test(system);

export const reply = ({ system, user }) => (/the planner/i.test(system) ? plan(user) : code(user));

function plan(brief) {
  if (!/median/i.test(brief)) return 'There is no task to plan.';
  const which = TAKES_LOWER.test(brief) ? 'lower' : 'mean';
  return [
    '1. Define median(values), and sort a copy of the list.',
    '2. For an odd count, return the middle value.',
    `3. For an even count, return the ${which} of the two middle values.`,
  ].join('\n');
}

function code(steps) {
  if (!/median/i.test(steps)) return 'I cannot write code without a plan.';
  const forEven = TAKES_LOWER.test(steps)
    ? 'ordered[middle - 1]'
    : '(ordered[middle - 1] + ordered[middle]) / 2';
  return [
    'def median(values):',
    '    ordered = sorted(values)',
    '    middle = len(ordered) // 2',
    '    if len(ordered) % 2:',
    '        return ordered[middle]',
    `    return ${forEven}`,
  ].join('\n');
}
