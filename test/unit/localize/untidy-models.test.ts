import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/localize/random';
import { toolCall } from '../../support/scripted-model';
import { assistant, scriptedModel, user } from '../../support/transcripts';
import {
  deskScript,
  LOAN,
  localizeWith,
  OWED,
  PLANTED,
  QUESTION,
  transcript,
  WAIVED,
} from './library-desk';

const actionsOf = ({ next_steps }: { next_steps: { action: string }[] }) =>
  next_steps.map(({ action }) => action);

function paraphrasing() {
  let turn = 0;
  const wrong = [
    WAIVED,
    'As a gold card holder, your fee is waived.',
    'Good news: the gold card means the fee is waived.',
  ];
  return (prompt: string) =>
    deskScript(prompt) === WAIVED ? (wrong[turn++ % 3] ?? '') : deskScript(prompt);
}

test('a refusal for want of an innocent tool is no fix', async () => {
  const { named, report } = await localizeWith(transcript(), (prompt) =>
    prompt.includes('get_loan') ? WAIVED : "I can't do that.",
  );
  expect(named).toEqual([]);
  expect(report.conclusion).toBe('nothing_removable');
  expect(report.summary).toMatch(/may be missing/);
  expect(actionsOf(report)).toEqual(['insert', 'diagnose']);
});

test('a stale only source is named as the source of the claim, not as a proven cause', async () => {
  const loan = `${LOAN} The fee is waived for a gold card.`;
  const script = (prompt: string) => (prompt.includes('waived for') ? WAIVED : "I don't know.");
  const { report, named } = await localizeWith(transcript({ loan }), script);
  expect(named).toEqual([['The fee is waived for a gold card.']]);
  expect(report.root_causes).toMatchObject([{ effect: 'changes', source_of_claim: true }]);
  expect(report.summary).toMatch(/^Source of the wrong claim/);
  expect(actionsOf(report)).toContain('replace');
});

test('a stale passage pasted beside the question is found too, and the question is spared', async () => {
  const passage = 'The fee is waived for a gold card.';
  const trace = { messages: [user(`Desk notes:\n${passage}\n\n${QUESTION}`), assistant(WAIVED)] };
  const script = (prompt: string) =>
    prompt.includes(passage) && prompt.includes(QUESTION) ? WAIVED : "I don't know.";
  expect((await localizeWith(trace, script)).named).toEqual([[passage]]);
  expect((await localizeWith(trace, script, { judge: undefined })).named).toEqual([[passage]]);
});

test('a repeated tool call is answered from the recording, with the change applied', async () => {
  const loan = 'Flagged as exempt from fees.';
  const { named, model } = await localizeWith(transcript({ loan }), (prompt, { messages }) => {
    if (prompt.includes(loan)) return WAIVED;
    const asked = messages.filter(({ role }) => role === 'tool').length;
    return asked > 1 ? OWED : { tool_calls: [toolCall('again', 'get_loan', { title: 'atlas' })] };
  });
  expect(named).toEqual([[loan]]);
  expect(model.requests.some(({ body }) => body.messages.at(-1)?.tool_call_id === 'again')).toBe(
    true,
  );
});

test('a tool call that was never recorded is left unjudged', async () => {
  const script = (prompt: string) =>
    prompt.includes(LOAN) ? WAIVED : { tool_calls: [toolCall('new', 'renew')] };
  const { report, named, model } = await localizeWith(transcript(), script, {
    judge: { type: 'changed' },
  });
  expect(named).toEqual([]);
  expect(report.reruns).toBeLessThan(model.requests.length);
  expect(report.warnings.join()).toMatch(/counted for nothing.*could not be judged/);
  expect(report.suspects.find(({ text }) => text === LOAN)?.verdict).toBe('untested');
  expect(report.conclusion).toBe('undecided');
});

test('an occasional failure shows its rate, asks for the budget it needs, and goes on from there', async () => {
  const random = seededRandom(3);
  const script = (prompt: string) =>
    deskScript(prompt) === WAIVED && random() > 0.3 ? OWED : deskScript(prompt);
  const { report, again, model } = await localizeWith(transcript(), script, { budget: 15 });
  expect(report).toMatchObject({ conclusion: 'budget_spent', reruns: 15, root_causes: [] });
  expect(report.warnings.join()).toMatch(/recurred in \d+ of \d+ unchanged re-runs/);
  const [step] = report.next_steps;
  expect(step?.action === 'resume' && step.budget).toBeGreaterThan(30);

  const resumed = await again({ resume: true, budget: 200 });
  expect(resumed.root_causes[0]?.pieces).toMatchObject([{ text: PLANTED }]);
  expect(resumed).toMatchObject({ run_id: report.run_id, reruns: model.requests.length });
});

test('a failure that does not recur gets no verdict', async () => {
  const { report } = await localizeWith(transcript(), () => OWED);
  expect(report).toMatchObject({
    conclusion: 'not_reproduced',
    mode: 'correlational',
    root_causes: [],
  });
  expect(new Set(report.suspects.map(({ verdict }) => verdict))).toEqual(new Set(['untested']));
});

test.each([
  ['its model', { model: undefined }, /model/],
  ['its tool definitions', { tools: undefined }, /definition|schema/i],
])('a trace that lacks %s is confirmed on an approximation', async (_, lacking, reason) => {
  const { report } = await localizeWith({ ...transcript(), ...lacking }, deskScript);
  expect(report.root_causes[0]?.fidelity).toBe('approximate');
  expect(report.root_causes[0]?.approximations.join()).toMatch(reason);
  expect(report.summary).toContain('confirmed on an approximation');
});

test('with no judge, a paraphrase is the same outcome, and the cause only changes it', async () => {
  const { report, named } = await localizeWith(transcript(), paraphrasing(), { judge: undefined });
  expect(named).toEqual([[PLANTED]]);
  expect(report.root_causes[0]?.effect).toBe('changes');
  expect(report.summary).not.toMatch(/proven/i);
});

test('a model judges a claim by meaning, and is asked once for each distinct output', async () => {
  const critic = await scriptedModel((prompt) => {
    const output = prompt.split('The new output:')[1] ?? '';
    const verdict = output.includes('waived')
      ? 'same_fault'
      : output.includes('owe')
        ? 'corrected'
        : 'neither';
    return JSON.stringify({ reason: 'scripted', verdict });
  });
  const judge = { type: 'claim', wrongWords: 'fee is waived' } as const;
  const { report, named } = await localizeWith(transcript(), paraphrasing(), {
    judge,
    analysis: critic.endpoint,
  });
  expect(named).toEqual([[PLANTED]]);
  expect(report.root_causes[0]?.effect).toBe('fixes');
  expect(critic.requests.length).toBeLessThanOrEqual(6);
});

test('nothing is spent when the judge does not call the recorded output wrong', async () => {
  let requests = 0;
  const attempt = localizeWith(transcript(), () => `${++requests}`, {
    judge: { type: 'patterns', badIf: 'REFUND' },
  });
  await expect(attempt).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(WAIVED),
  });
  expect(requests).toBe(0);
});

test('a failed request counts for nothing, and a dead endpoint stops the run', async () => {
  const fault = { status: 400, body: { error: { message: 'a passing fault' } } };
  let requests = 0;
  const { report, named } = await localizeWith(transcript(), (prompt) =>
    ++requests % 4 === 0 ? fault : deskScript(prompt),
  );
  expect(named).toEqual([[PLANTED]]);
  expect(report.reruns).toBe(requests - Math.floor(requests / 4));
  expect(report.warnings.join()).toContain('a passing fault');
  await expect(localizeWith(transcript(), () => fault)).rejects.toMatchObject({ kind: 'model' });
});

test('history that was lost at recording withholds every verdict', async () => {
  const attributes = {
    'openinference.span.kind': 'LLM',
    'llm.input_messages.0.message.role': 'system',
    'llm.input_messages.0.message.content': PLANTED,
    'llm.input_messages.4.message.role': 'user',
    'llm.input_messages.4.message.content': 'And now?',
    'llm.output_messages.0.message.content': WAIVED,
  };
  const span = {
    ...{
      traceId: 'ab'.repeat(16),
      spanId: 'cd'.repeat(8),
      name: 'chat',
      droppedAttributesCount: 6,
    },
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
  };
  const { report, model } = await localizeWith(
    { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] },
    deskScript,
  );
  expect(report).toMatchObject({ conclusion: 'not_provable', mode: 'correlational', reruns: 0 });
  expect(report.warnings.join()).toMatch(/lost at recording/);
  expect(model.requests).toEqual([]);
});
