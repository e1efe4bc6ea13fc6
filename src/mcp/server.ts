// The Model Context Protocol, on standard input and output.
import { once } from 'node:events';
import type { ServerContext, Tool as Listed } from '@modelcontextprotocol/server';
import { version } from '../../package.json';
import type { Host } from '../operations/options';
import { type Caller, createCalls } from './calls';
import { DEFAULT_BUDGET, type Limits, listTools, type Tool } from './tools';

const HEARTBEAT_MS = 10_000;

const instructionsFor = ({ budget = DEFAULT_BUDGET }: Limits) =>
  `Culprit finds why an LLM agent failed, from its trace files, and proves it by re-running.
Start with inspect, then localize the wrong output with a way to re-run. Edit the line it names, or let fix find the edit, then verify.
A ranking or a diagnosis is a guess: call something the cause only where Culprit says it is proven.
A call may make up to ${budget} re-runs and requests to a judge or critic, at the user's cost. If one times out, repeat it: it goes on where it stopped.`;

const listed = ({ name, description, inputSchema, isReadOnly, own }: Tool): Listed => ({
  name,
  description,
  inputSchema: inputSchema as Listed['inputSchema'],
  // The user's agent has tools of its own, which really run.
  annotations: { readOnlyHint: isReadOnly, destructiveHint: !!own, openWorldHint: !isReadOnly },
});

/** A slow model leaves long gaps, in which a client that waits for progress would give up. */
function progressTo({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  let [progress, last] = [0, 'Working'];
  function report(message = last): void {
    last = message;
    if (progressToken === undefined || mcpReq.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  return { report, stop: () => clearInterval(heartbeat) };
}

/** Serves until the client leaves or the host's signal says to stop. */
export async function serve(host: Host, limits: Limits, setUp: string): Promise<void> {
  const { McpServer, ProtocolError, ProtocolErrorCode, serveStdio } = await import('./mcp-sdk');
  const tools = await listTools(limits);
  const calls = createCalls();
  const connection = serveStdio(() => {
    const options = { capabilities: { tools: {} }, instructions: instructionsFor(limits) };
    const mcp = new McpServer({ name: 'culprit', version }, options);
    // The arguments are checked by `calls`, so that every front end refuses in the same words.
    mcp.server.setRequestHandler('tools/list', () => ({ tools: tools.map(listed) }));
    mcp.server.setRequestHandler('tools/call', async ({ params }, context) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) {
        const problem = `There is no such tool. Use ${tools.map(({ name }) => name).join(', ')}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, problem);
      }
      const { report: onProgress, stop } = progressTo(context);
      const { signal } = context.mcpReq;
      const caller: Caller = { host: { ...host, signal }, limits, setUp, onProgress };
      const { text, json, isError } = await calls
        .call(tool, params.arguments, caller)
        .finally(stop);
      return { content: [{ type: 'text', text }], structuredContent: json, isError };
    });
    return mcp;
  });
  await once(process.stdin, 'end', { signal: host.signal }).catch(() => undefined);
  await connection.close();
  await calls.idle();
}
