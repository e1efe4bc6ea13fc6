import { anthropic } from '@ai-sdk/anthropic';
import { openai } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const timetable = (description, time) =>
  tool({
    description,
    inputSchema: z.object({ route: z.string() }),
    execute: ({ route }) => `The final boat on ${route} leaves at ${time}.`,
  });

const request = {
  model: (process.argv.includes('--anthropic') ? anthropic : openai)('scripted'),
  maxOutputTokens: 500,
  system: `You work at a ferry desk.
Quote the winter timetable whenever a traveller mentions the cold.
This is session ${crypto.randomUUID()}.`,
  prompt: 'It is freezing here, so when is the last ferry to Skerry?',
  stopWhen: stepCountIs(5),
  tools: {
    find_route: tool({
      description: 'Find the route to an island.',
      inputSchema: z.object({ island: z.string() }),
      execute: ({ island }) => ({ island, route: 'R7' }),
    }),
    winter_times: timetable('Read the winter timetable.', 'four'),
    current_times: timetable('Read the timetable in force.', 'nine'),
  },
};

if (process.argv.includes('--stream')) {
  for await (const text of streamText(request).textStream) process.stdout.write(text);
} else {
  console.log((await generateText(request)).text);
}
