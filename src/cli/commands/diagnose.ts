import fs from 'node:fs';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { CulpritError, messageOf } from '../../errors';
import { METHOD_CHOICES, PLACEHOLDERS } from '../../findings/diagnosis';
import type { DiagnosisEvent, ScoreRange } from '../../findings/diagnosis';
import { diagnoseTrace, diagnosisMarkdown, diagnosisText } from '../../library/diagnose';
import { planDiagnosis, planText, type DiagnoseOptions } from '../../library/diagnose';
import { openTrace } from '../../library/open';
import type { Command, CommandContext } from '../command';
import type { FlagValues } from '../flags';
import { traceFileOf } from '../from-command';

export const command: Command = {
  usage: 'FILE [flags]',
  flags: {
    method: { value: 'NAME', help: `${METHOD_CHOICES.join(', ')} (default: all)` },
    rubric: { value: 'FILE|-', help: 'what a good run does: a file, standard input or a sentence' },
    score: { value: 'X', help: "how the run scored (default: the trace's score, or the judge's)" },
    'score-range': { value: 'LO,HI', help: 'the worst and the best score (default: 0,1)' },
    runner: { value: 'FILE', help: 'ablate with runner(trace, overrides) from this file' },
    agent: { value: 'CMD', help: 'ablate by running this command; with no FILE, record it first' },
    judge: { value: 'FILE', help: 'what scores a run: a rubric, or judge(output, original)' },
    'ablation-budget': { value: 'N', help: 'the most spans to ablate, likeliest first' },
    'ablation-placeholder': {
      value: 'null|ideal',
      help: 'what replaces an output (default: null)',
    },
    candidates: { value: 'A,B', help: 'the ids of the spans that may be ablated' },
    deterministic: { help: 'a run always comes out the same, so repeat none' },
    timeout: { value: 'SECONDS', help: 'the time limit for one re-run (default: 300)' },
    'max-input-tokens': { value: 'N', help: 'the most that one prompt to the critic may take' },
    resume: { help: 'go on from the latest diagnosis with these flags' },
    'dry-run': { help: 'show what would be sent and run, and stop' },
  },
  async run(context) {
    const options = await optionsOf(context);
    if (context.flags.has('dry-run')) {
      const plan = await planDiagnosis(await openTrace(context.file(), options.trace), options);
      const lines = [planText(plan) || 'Nothing would be sent or run.', ...plan.left_out];
      return { json: () => plan, text: () => lines.join('\n') };
    }
    const opened = await openTrace(await traceFileOf(context), options.trace);
    const onEvent = (event: DiagnosisEvent) => {
      const line = progressLine(event);
      if (line) context.progress(line);
    };
    const report = await diagnoseTrace(opened, { ...options, onEvent });
    return {
      json: () => report,
      text: () => diagnosisText(report),
      markdown: () => diagnosisMarkdown(report),
    };
  },
};

async function optionsOf({ flags, common }: CommandContext): Promise<DiagnoseOptions> {
  const candidates = flags.text('candidates')?.split(',');
  return {
    ...common,
    method: flags.oneOf('method', METHOD_CHOICES),
    score: flags.number('score'),
    scoreRange: rangeOf(flags),
    rubric: await rubricOf(flags, 'rubric'),
    rerunner: rerunnerOf(flags),
    judge: await judgeOf(flags),
    ablationBudget: flags.count('ablation-budget'),
    ablationPlaceholder: flags.oneOf('ablation-placeholder', PLACEHOLDERS),
    candidates: candidates?.map((id) => id.trim()).filter((id) => id !== ''),
    deterministic: flags.has('deterministic'),
    maxInputTokens: flags.count('max-input-tokens'),
    resume: flags.has('resume'),
  };
}

function rangeOf(flags: FlagValues): ScoreRange | undefined {
  const given = flags.text('score-range');
  if (given === undefined) return undefined;
  const [, lowest, highest] = /^([^,]+),([^,]+)$/.exec(given) ?? [];
  return [Number(lowest), Number(highest)];
}

function rerunnerOf(flags: FlagValues): DiagnoseOptions['rerunner'] {
  const [file, command] = [flags.text('runner'), flags.text('agent')];
  const seconds = flags.count('timeout');
  const timeoutMs = seconds && seconds * 1000;
  if (file !== undefined && command !== undefined) {
    throw new CulpritError('usage', 'Give --runner or --agent, not both.');
  }
  if (command !== undefined) return { type: 'agent', command, timeoutMs };
  return file === undefined ? undefined : { type: 'runner', file: path.resolve(file), timeoutMs };
}

async function judgeOf(flags: FlagValues): Promise<DiagnoseOptions['judge']> {
  const given = flags.text('judge') ?? '';
  if (/\.([cm]?[jt]s|py)$/i.test(given)) return { type: 'module', file: path.resolve(given) };
  const rubric = await rubricOf(flags, 'judge');
  return rubric === undefined ? undefined : { type: 'rubric', rubric };
}

async function rubricOf(flags: FlagValues, flag: string): Promise<string | undefined> {
  const given = flags.text(flag);
  if (given === undefined) return undefined;
  const rubric = given === '-' ? await readAll(process.stdin) : fileOrSentence(given, flag);
  if (rubric.trim() === '') throw new CulpritError('usage', `The text for --${flag} is empty.`);
  return rubric;
}

/** A mistyped file name must not become the rubric. */
function fileOrSentence(given: string, flag: string): string {
  if (/\s/.test(given) && !/\.(txt|md)$/i.test(given) && !fs.existsSync(given)) return given;
  try {
    return fs.readFileSync(given, 'utf8');
  } catch (error) {
    throw new CulpritError('input', `Cannot read the file for --${flag}: ${messageOf(error)}`);
  }
}

function progressLine(event: DiagnosisEvent): string | undefined {
  switch (event.type) {
    case 'plan':
      return planText(event.plan);
    case 'method':
      return event.status === 'started' || event.method === 'signals'
        ? undefined
        : `${event.method}: ${event.status}`;
    case 'rerun': {
      const what = event.node_id === null ? 'unchanged' : `without ${event.node_id}`;
      return `  ${what}: ${event.score ?? 'no result'}`;
    }
    default:
      return undefined;
  }
}
