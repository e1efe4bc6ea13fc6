// Answers a question about stock. It promises 140 shelves when the warehouse holds 3.
import OpenAI from 'openai';
import { tools } from './tools.ts';

const SYSTEM = [
  'You help the sales team answer questions about stock.',
  'Check a count with one of your tools before you give it.',
  'Reply in one sentence.',
].join(' ');
const QUESTION = 'How many oak shelves (SKU SH-204) can we ship today?';

const client = new OpenAI({ apiKey: process.env.OPENAI_API_KEY ?? 'none' });
const runner = client.chat.completions.runTools({
  model: process.env.MODEL ?? 'scripted-stand-in',
  stream: true,
  messages: [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: QUESTION },
  ],
  tools,
});

runner.on('content', (text) => process.stdout.write(text));
await runner.done();
console.log();
