import { CulpritError } from '../../../errors';
import type { ProxiedCall, CallPlan } from '../../../proxy/call';
import { createRecorder } from '../../../proxy/recorder';
import { variablesFor } from '../../../proxy/routes';
import { startProxy } from '../../../proxy/server';
import { toolCredentialsIn } from '../../../proxy/tool-credentials';
import { credentialsIn } from '../../../proxy/upstream';
import { assignmentsIn } from '../../../secrets/command';
import { rememberSecrets, rememberVariables } from '../../../secrets/known';
import { maskSecrets } from '../../../secrets/mask';
import { type Exit, type ProcessOptions, startProcess } from '../process-tree';
import { commandLine, refuseEmptyCommand, startable } from './command-line';
import { readDotEnv } from '../../../apis/dot-env';
import { type Agent, environmentOf, routesOf } from './routing';

interface ProxiedRunOptions
  extends Agent, Pick<ProcessOptions, 'timeoutMs' | 'graceMs' | 'signal'> {
  /** Added to our own environment. */
  env?: Record<string, string>;
  inheritsInput?: boolean;
  /** What this, or a plan's `onEnd`, throws ends the command and the run. */
  plan(call: ProxiedCall): CallPlan;
  /** Takes each line of the trace. */
  write(line: string): void;
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
}

export interface ProxiedRun extends Exit {
  command: string;
  stdout: string;
  /** Only its end. */
  stderr: string;
  calls: number;
  toolCalls: number;
  /** How it ended, unless with code 0, to follow "The command". */
  problem?: string;
}

const KEPT = { stdout: 4_000_000, stderr: 1_500 };

/** Runs a command once, with its model calls going through a proxy of its own. */
export async function runBehindProxy(options: ProxiedRunOptions): Promise<ProxiedRun> {
  const { cwd, endpoint, timeoutMs, graceMs } = options;
  refuseEmptyCommand(options.command);
  const env = { ...process.env, ...options.env };
  const routes = routesOf(options, env);
  const line = commandLine(options.command);
  rememberVariables(env, readDotEnv(cwd), readDotEnv(cwd, line), assignmentsIn(line));
  rememberSecrets([endpoint?.apiKey]);
  const recorder = createRecorder((line) => options.write(line));
  const failure = new AbortController();
  const proxy = await startProxy({
    routes,
    plan(call, request) {
      failure.signal.throwIfAborted();
      rememberSecrets([...credentialsIn(request.headers), ...toolCredentialsIn(call.body)]);
      return options.plan(call);
    },
    onExchange: (exchange) => recorder.add(exchange),
    onError: (error) => failure.abort(error),
  });
  const ran = await runCommand(options, {
    command: startable(options.command, cwd),
    cwd,
    // Python holds back piped output, and on Windows writes it in the local code page.
    env: {
      ...PYTHON_DEFAULTS,
      ...env,
      ...variablesFor(routes, proxy.url, environmentOf(options.command, cwd, env)),
    },
    stdio: [options.inheritsInput ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    timeoutMs,
    graceMs,
    signal: AbortSignal.any([failure.signal, ...(options.signal ? [options.signal] : [])]),
  }).finally(() => proxy.close());

  if (failure.signal.aborted) throw withoutKeys(failure.signal.reason);
  const command = maskSecrets(line);
  const problem = problemOf(ran, options);
  const error = problem && `The command ${problem}.\n${ran.stderr}`.trim();
  recorder.end({ command, output: ran.stdout, exitCode: ran.code, error });
  const outputs = { stdout: maskSecrets(ran.stdout), stderr: maskSecrets(ran.stderr) };
  return { ...ran, ...outputs, ...recorder.counts, command, problem };
}

const PYTHON_DEFAULTS = { PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' };

async function runCommand(options: ProxiedRunOptions, how: ProcessOptions) {
  const { child, done } = startProcess(how);
  const kept = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      kept[name] += text;
      if (kept[name].length > 2 * KEPT[name]) kept[name] = kept[name].slice(-KEPT[name]);
      options.onOutput?.(text, name);
    });
  }
  return { ...(await done), ...kept };
}

function problemOf({ code, signal, timedOut }: Exit, options: ProxiedRunOptions) {
  if (timedOut) return `did not end within ${(options.timeoutMs ?? 0) / 1000} seconds`;
  if (options.signal?.aborted) return 'was stopped';
  if (code === 0) return undefined;
  return code === null ? `was ended by ${signal}` : `exited with code ${code}`;
}

const withoutKeys = (error: unknown) =>
  error instanceof CulpritError ? new CulpritError(error.kind, maskSecrets(error.message)) : error;

export function neverCalled({ command, problem, stderr }: ProxiedRun): CulpritError {
  const why = problem
    ? `It ${problem} first.\n${stderr}`.trim()
    : 'Culprit sets OPENAI_BASE_URL, ANTHROPIC_BASE_URL and their like to its own address. ' +
      'The agent may have its base URL in its code, load a .env file that overrides these, ' +
      'use an SDK that does not read them, run in a container, or answer from a cache. ' +
      'Have it take its base URL from OPENAI_BASE_URL, and set that to the real one.';
  return new CulpritError('runner', `"${command}" never called a model through the proxy. ${why}`);
}
