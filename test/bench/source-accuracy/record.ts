import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { startScriptedModel } from '../../support/scripted-model';
import type { ChatBody } from '../../support/scripted-model';

export interface Recording {
  /** The installed package. */
  workspace: string;
  /** What the package sent, and what its marked copy sent. */
  sent: ChatBody[];
  marked: ChatBody[];
  /** By number: the file and line, or no file for the scenario's own words. */
  marks: Record<string, [file: string | null, line: number]>;
  tools: Record<string, { file: string; first: number; last: number }[]>;
}

const HERE = import.meta.dirname;
const NO_TELEMETRY = {
  AGNO_TELEMETRY: 'false',
  ANONYMIZED_TELEMETRY: 'false',
  CREWAI_DISABLE_TELEMETRY: 'true',
  CREWAI_DISABLE_VERSION_CHECK: 'true',
  CREWAI_TRACING_ENABLED: 'false',
  HF_HUB_OFFLINE: '1',
  LANGSMITH_TRACING: 'false',
  OTEL_SDK_DISABLED: 'true',
};

async function output(python: string, args: string[], options = {}) {
  const running = promisify(execFile)(python, args, { maxBuffer: 2 ** 28, ...options });
  running.child.stdin?.end();
  return running;
}

async function runScenario(python: string, script: string, scratch: string, packages = '') {
  const model = await startScriptedModel(() => 'Thirty-six.');
  const definitions = path.join(scratch, 'tools.json');
  const env = {
    ...NO_TELEMETRY,
    PATH: process.env.PATH,
    HOME: scratch,
    OPENAI_API_KEY: 'none',
    OPENAI_BASE_URL: model.url,
    PYTHONPATH: packages,
    SCRIPTED_URL: model.url,
    TOOL_DEFINITIONS: definitions,
  };
  try {
    const { stderr } = await output(python, [script], { cwd: scratch, env });
    fs.appendFileSync(path.join(scratch, 'errors.log'), stderr);
  } finally {
    model.close();
  }
  const tools: Recording['tools'] = JSON.parse(fs.readFileSync(definitions, 'utf8'));
  return { requests: model.requests.map(({ body }) => body), tools };
}

/** Runs a framework's scenario twice: on the installed package, and on a marked copy of it. */
export async function record(python: string, module: string, scratch: string): Promise<Recording> {
  const locate = `import importlib.util as u; print(u.find_spec("${module}").submodule_search_locations[0])`;
  const workspace = (await output(python, ['-c', locate])).stdout.trim();
  const mark = async (from: string, to: string, firstId: number): Promise<Recording['marks']> =>
    JSON.parse((await output(python, [path.join(HERE, 'mark.py'), from, to, `${firstId}`])).stdout);
  const [packages, agents] = [path.join(scratch, 'packages'), path.join(scratch, 'agents')];
  const marks = await mark(workspace, path.join(packages, ...module.split('.')), 10_000);
  for (const id of Object.keys(await mark(path.join(HERE, 'agents'), agents, 0))) {
    marks[id] = [null, 0];
  }
  const script = `run_${module.split('.')[0]}.py`;
  const { requests, tools } = await runScenario(python, path.join(HERE, 'agents', script), scratch);
  const marked = await runScenario(python, path.join(agents, script), scratch, packages);
  return { workspace, sent: requests, marked: marked.requests, marks, tools };
}
