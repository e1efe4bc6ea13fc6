import type { Container } from '../draft';
import { agentTrace, agentTraceLines } from './agent-trace';
import { otlp } from './otlp';
import { messageList, transcript } from './transcript';

/** The first that matches a record reads it, so the loosest come last. */
export const CONTAINERS: Container[] = [otlp, agentTrace, transcript, messageList, agentTraceLines];
