// Records test/unit/formats/samples/ anew, by running real SDKs against a scripted model:
//   npx tsx test/recording/record.ts [part of a script's name]
// Beside each sample goes what the model was really sent, which the tests compare it with.
import { execFile, execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { pythonWith } from '../support/python';
import { type ChatBody, startScriptedModel, toolCall } from '../support/scripted-model';

const HERE = import.meta.dirname;
const SAMPLES = path.resolve(HERE, '../unit/formats/samples');
const NPM_PACKAGES = [
  '@ai-sdk/openai-compatible@2.0.92',
  '@opentelemetry/api@1.9.1',
  '@opentelemetry/otlp-transformer@0.223.3',
  '@opentelemetry/sdk-trace-node@2.12.2',
  'ai@6.0.347',
  'zod@4.6.7',
];

const isWanted = (name: string) => name.includes(process.argv[2] ?? '');

function script(prompt: string, { tools }: ChatBody) {
  const offered = tools?.[0]?.function.name ?? '';
  if (prompt.includes('depot')) return 'Your parcel left Malmö on Tuesday.';
  if (offered.startsWith('transfer')) return { tool_calls: [toolCall('call_desk', offered)] };
  return { tool_calls: [toolCall('call_track', offered, { parcel: 'P-20417' })] };
}

/** Stack traces name folders of the machine that recorded them. */
function withoutPaths(text: string): string {
  return text.replace(/(?<=File \\+")[^"]*?(?=site-packages|record_\w+\.py)/g, '/app/');
}

async function record(program: string, file: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'culprit-recording-'));
  const model = await startScriptedModel(script);
  const env = {
    PATH: process.env.PATH,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'unused',
  };
  try {
    await promisify(execFile)(program, [file], { cwd: folder, env });
    const sent = JSON.stringify(model.requests.map(({ body }) => body));
    for (const name of fs.readdirSync(folder).filter((entry) => /\.(jsonl?|log)$/.test(entry))) {
      const text = fs.readFileSync(path.join(folder, name), 'utf8');
      fs.writeFileSync(path.join(SAMPLES, name), withoutPaths(text));
      if (!name.includes('paused'))
        fs.writeFileSync(path.join(SAMPLES, 'sent', `${path.parse(name).name}.json`), sent);
      console.log(name);
    }
  } finally {
    model.close();
    fs.rmSync(folder, { recursive: true });
  }
}

fs.mkdirSync(path.join(SAMPLES, 'sent'), { recursive: true });
for (const name of fs
  .readdirSync(HERE)
  .filter((entry) => entry.startsWith('record_') && isWanted(entry))) {
  // MLflow 2 needs an older OpenTelemetry than the rest.
  const requirements = name.includes('mlflow') ? 'mlflow-requirements.txt' : 'requirements.txt';
  await record(pythonWith(path.join(HERE, requirements)), path.join(HERE, name));
}

if (isWanted('record-vercel.mjs')) {
  const project = path.resolve(HERE, '../../.cache/recording');
  fs.mkdirSync(project, { recursive: true });
  fs.writeFileSync(path.join(project, 'package.json'), '{}');
  execSync(`npm install --silent ${NPM_PACKAGES.join(' ')}`, { cwd: project, stdio: 'inherit' });
  fs.copyFileSync(path.join(HERE, 'record-vercel.mjs'), path.join(project, 'record-vercel.mjs'));
  await record(process.execPath, path.join(project, 'record-vercel.mjs'));
}
