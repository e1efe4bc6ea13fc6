// The flags that take each step which a report advises.
import path from 'node:path';
import type { Advice } from '../reports/outline';
import { commandLine } from '../operations/markdown';

const EDIT = 'edit the source, then culprit verify';
const FLAGS = {
  prove: 'add --replay and --fault "what is wrong"',
  walk: 'add --finder walk',
  restore: 'add --restore',
  diagnose: 'culprit diagnose',
  replace: EDIT,
  insert: EDIT,
  edit: 'then record the run again',
};

/** The one file, or the nearest folder, that holds all of these. */
function holding(files: string[]): string {
  let place = path.resolve(files[0] ?? '.');
  const isOutside = (file: string) => path.relative(place, file).split(path.sep)[0] === '..';
  while (files.some(isOutside)) place = path.dirname(place);
  return path.relative('.', place) || '.';
}

/** The second argument of `localizeText`, `diagnosisText` and `verificationText`. */
export const ADVICE: Required<Advice> = {
  nextStep(step) {
    if (step.action === 'prove' && step.judged) return 'add --replay';
    return step.action === 'resume' ? `add --resume --budget ${step.budget}` : FLAGS[step.action];
  },
  untestedSpans: 'To go on, repeat the command with --resume, raising any --ablation-budget.',
  findRepair: 'repeat this command with fix in place of localize',
  keepRepair: ({ file, trace }) =>
    `To keep it fixed, save a case: ${commandLine(['culprit', 'verify', file, '--trace', trace, '--save-case', 'NAME.case.json'])}, with the same endpoint.`,
  applyRepair: 'To make this edit at no further cost, add --resume --write.',
  moreRepairs:
    'Give a wording of your own with --try, or have a model write one with --judge-model.',
  resumeFix: 'To go on, add --resume and a larger --budget.',
  afterTriage({ unknown, groups, stopped, reruns }, paths) {
    if (stopped)
      return `To go on, add --resume${stopped === 'budget_spent' ? ' and a larger --budget' : ''}.`;
    const group = groups.find(({ basis }) => basis === 'proof') ?? groups[0];
    if (!group)
      return unknown > 0 ? 'Say what a failure is, with --bad-if, --fault or --judge.' : undefined;
    const place = (paths.length === 1 && paths[0]) || holding(group.runs.map(({ file }) => file));
    const fix = `To repair a group: ${commandLine(['culprit', 'fix', place, '--group', group.id])}, with the same model and judge.`;
    return reruns > 0 ? fix : `To prove their causes, add --replay. ${fix}`;
  },
  rerunAgent: (command) =>
    `Re-run the agent with --agent${command ? ` ${commandLine([command])}` : ''}.`,
};
