// The Vercel AI SDK, as OTLP.
import fs from 'node:fs';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node';
import { generateText, stepCountIs, tool } from 'ai';
import { z } from 'zod';

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();

const openai = createOpenAICompatible({ name: 'scripted', baseURL: process.env.OPENAI_BASE_URL });
await generateText({
  model: openai('scripted'),
  system: 'You track parcels for a bicycle shop.',
  prompt: 'Where is parcel P-20417?',
  tools: {
    track_parcel: tool({
      description: 'Says where a parcel is.',
      inputSchema: z.object({ parcel: z.string() }),
      execute: ({ parcel }) => `Parcel ${parcel} left the Malmö depot on Tuesday morning.`,
    }),
  },
  stopWhen: stepCountIs(3),
  experimental_telemetry: { isEnabled: true },
});
await provider.forceFlush();
fs.writeFileSync(
  'vercel-ai.json',
  JsonTraceSerializer.serializeRequest(exporter.getFinishedSpans()),
);
