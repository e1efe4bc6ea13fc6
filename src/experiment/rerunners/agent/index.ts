import pLimit from 'p-limit';
import { CulpritError } from '../../../errors';
import type { Rerunner } from '../../ports';
import { parseTraceText } from '../../../formats/read';
import { maskSecrets } from '../../../secrets/mask';
import type { Trace } from '../../../trace/model';
import { refuseEmptyCommand } from './command-line';
import { createDirector, type Recorded } from './director';
import { neverCalled, type ProxiedRun, runBehindProxy } from './proxied-run';
import { callsIn, commandOf, indexRecording } from './recording';
import type { Agent } from './routing';

export interface AgentOptions extends Recorded, Pick<Agent, 'cwd' | 'endpoint'> {
  /** A line for the shell. */
  command: string;
  /** For each re-run. */
  timeoutMs?: number;
  concurrency?: number;
}

const DEFAULT_TIMEOUT_MS = 5 * 60_000;

/** Re-runs the user's own command, changing only what its model calls see. Its tools really run. */
export function agentRerunner(options: AgentOptions): Rerunner {
  const { command, trace, endpoint, concurrency = 1 } = options;
  refuseEmptyCommand(command);
  const startMatcher = indexRecording(trace);
  const api = callsIn(trace)[0]?.call.request.api;
  const closing = new AbortController();
  const inTurn = pLimit(concurrency);
  return {
    reach: 'run',
    concurrency,
    async rerun(change, { signal: given, ...how }) {
      const signal = AbortSignal.any([closing.signal, ...(given ? [given] : [])]);
      const direction = { ...how, match: startMatcher(), model: endpoint?.model };
      const director = createDirector(options, change, direction);
      const lines: string[] = [];
      const run = await inTurn(runBehindProxy, {
        ...options,
        api,
        env: { CULPRIT_RERUN: '1' },
        timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
        signal,
        plan: director.plan,
        write: (line) => lines.push(line),
      }).finally(director.ledger.charge);
      signal.throwIfAborted();
      refuseBrokenRun(run, director.ledger.failure(), trace);
      director.end();
      return {
        output: run.stdout.trimEnd(),
        applied: director.wasApplied(),
        trace: parseTraceText(lines.join('')).traces[0],
        ...director.ledger.totals(),
      };
    },
    close: () => Promise.resolve(closing.abort()),
  };
}

/** An agent may catch a failed call and print an apology, which must not pass for a new answer. */
function refuseBrokenRun(run: ProxiedRun, failure: string | undefined, trace: Trace): void {
  const lose = (message: string) => new CulpritError('attempt', maskSecrets(message.trim()));
  if (run.timedOut) throw lose(`The command ${run.problem}. Raise the time limit if it is slow.`);
  if (run.calls === 0) throw neverCalled(run);
  if (failure !== undefined) throw lose(`A model call of the re-run failed. ${failure}`);
  // A test that failed when it was recorded is expected to fail again.
  const isAsRecorded = commandOf(trace)?.code === run.code;
  if (run.problem && !isAsRecorded) throw lose(`The command ${run.problem}.\n${run.stderr}`);
}
