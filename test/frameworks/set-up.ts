import { execSync } from 'node:child_process';
import path from 'node:path';
import { pythonWith } from '../support/python';

/** The SDKs' own telemetry and trace upload stay off, so that nothing leaves this machine. */
export const QUIET = {
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  OTEL_SDK_DISABLED: 'true',
};

export const AGENTS = path.join(import.meta.dirname, 'agents');

export function pythonWithSdks() {
  // Without saved bytecode, every one of the many starts would compile the SDKs again.
  delete process.env.PYTHONDONTWRITEBYTECODE;
  return pythonWith(path.join(AGENTS, 'requirements.txt'));
}

export function installNodeSdks() {
  const script = path.resolve(import.meta.dirname, '../../scripts/install.mjs');
  execSync(`node "${script}"`, { cwd: import.meta.dirname, stdio: 'inherit' });
}
