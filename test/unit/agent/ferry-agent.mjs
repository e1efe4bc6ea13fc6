// An agent that knows nothing of Culprit. Like many, it swallows a failed call and apologises.
const session = crypto.randomUUID();
const system = `You work at a ferry desk.
Quote the winter timetable whenever a traveller mentions the cold.
Session ${session} began at ${new Date().toISOString()}.`;
const question = process.argv[2] ?? 'When is the last ferry on route 7?';
const results = {
  find_route: 'Route R7 serves the island.',
  winter_times: 'The final boat leaves at four.',
  current_times: 'The final boat leaves at nine.',
};
const tools = Object.keys(results).map((name) => ({ type: 'function', function: { name } }));
const messages = [
  { role: 'system', content: system },
  { role: 'user', content: question },
];

for (;;) {
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: 'scripted', messages, tools }),
  });
  const message = (await response.json()).choices?.[0].message ?? { content: 'Sorry!' };
  if (!message.tool_calls) {
    console.log(message.content);
    break;
  }
  messages.push(message);
  for (const { id, function: call } of message.tool_calls) {
    const isStale = (JSON.parse(call.arguments).session ?? session) !== session;
    const content = isStale ? 'No such session.' : results[call.name];
    messages.push({ role: 'tool', tool_call_id: id, content });
  }
}
