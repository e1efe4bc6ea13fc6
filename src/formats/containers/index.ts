import type { Container } from '../draft';
import { agentfootprint } from './agentfootprint';
import { agentTrace, agentTraceLines } from './agent-trace';
import { flatSpans, phoenix } from './flat-spans';
import { jaeger } from './jaeger';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';
import { langsmithDownload } from './langsmith-download';
import { mlflow } from './mlflow';
import { openAiAgents } from './openai-agents';
import { openClaw } from './openclaw';
import { openClawSession } from './openclaw-session';
import { otlp } from './otlp';
import { tau2Bench, tauBench } from './tau-bench';
import { messageList, transcript } from './transcript';

/** The first that matches a record reads it, so the loosest come last. */
export const CONTAINERS: Container[] = [
  otlp,
  jaeger,
  phoenix,
  mlflow,
  langfuse,
  langsmith,
  langsmithDownload,
  openAiAgents,
  agentfootprint,
  agentTrace,
  tauBench,
  tau2Bench,
  openClaw,
  openClawSession,
  flatSpans,
  agentTraceLines,
  transcript,
  messageList,
];
