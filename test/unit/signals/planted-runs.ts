// Seeded runs with one fault each.
import { diceOf, OFF_TOPIC, OUTAGES, retrievalScene, toolScene } from './scenes';
import type { Dice, Scene } from './scenes';

interface Plan<Stage> {
  /** The fix type that a developer would name. Healthy runs have none. */
  fixType?: string;
  /** Plays the rest of the run, and returns the span at fault. */
  play(scene: Stage): string | undefined;
}

const APOLOGY = 'I am sorry, I cannot tell you that right now.';

/** Goes on past a fault to the final reply. */
function finish({ run, distract }: Scene, culprit: string | undefined, reply = APOLOGY) {
  distract();
  run.reply(reply);
  return culprit;
}

const TOOL_PLANS: Record<string, Plan<ReturnType<typeof toolScene>>> = {
  healthy: {
    play(s) {
      s.run.use(s.quote);
      return finish(s, undefined, s.answer());
    },
  },
  'flagged error': {
    fixType: 'infrastructure',
    play: (s) =>
      finish(s, s.run.use({ ...s.quote, result: undefined, error: s.pick(OUTAGES) }).tool),
  },
  'error only in the result': {
    fixType: 'infrastructure',
    play(s) {
      const result = s.pick<unknown>([
        'Error: the rate table is locked',
        { error: { code: 'locked' } },
        { success: false, message: 'The rate table is locked.' },
        'sqlite3.OperationalError: database is locked',
      ]);
      return finish(s, s.run.use({ ...s.quote, result }).tool);
    },
  },
  'arguments against the schema': {
    fixType: 'tool_schema',
    play(s) {
      const { booking_id } = s.quote.args;
      const wrong = [{ booking_id }, { booking_id, nights: 'two' }, { booking_id, nights: 0 }];
      const args = s.pick([...wrong, `{"booking_id": "${booking_id}", nights`]);
      const result = s.pick<unknown>(['Error: bad request', { price: 0 }]);
      return finish(s, s.run.use({ ...s.quote, args, result }).call);
    },
  },
  'tool that does not exist': {
    fixType: 'routing',
    play(s) {
      const name = s.pick(['extend_stay', 'quoteChange', 'price_nights']);
      return finish(s, s.run.use({ ...s.quote, name, result: `Error: cannot run ${name}` }).call);
    },
  },
  'invented id': {
    fixType: 'prompt',
    play(s) {
      const args = { booking_id: `BK-${s.between(50_000, 99_999)}`, nights: 2 };
      const result = s.pick<unknown>(['Error: no such booking', s.quote.result]);
      return finish(s, s.run.use({ ...s.quote, args, result }).call);
    },
  },
  loop: {
    fixType: 'prompt',
    play(s) {
      const calls = Array.from({ length: s.between(3, 8) }, () => s.run.use(s.quote).call);
      return finish(s, calls[1]);
    },
  },
  'cut-off reply': {
    fixType: 'infrastructure',
    play(s) {
      s.run.use(s.quote);
      s.distract();
      return s.run.reply(s.answer().slice(0, 12), 'length');
    },
  },
  'wrong value from a tool': {
    fixType: 'infrastructure',
    play: (s) => finish(s, s.run.use(s.quote).tool, s.answer()),
  },
  'invented figure': {
    fixType: 'prompt',
    play(s) {
      s.run.use(s.quote);
      s.distract();
      return s.run.reply(s.answer(s.between(900, 999)));
    },
  },
};

const RETRIEVAL_PLANS: Record<string, Plan<ReturnType<typeof retrievalScene>>> = {
  healthy: {
    play(s) {
      s.run.retrieve(s.question, s.documents);
      return finish(s, undefined, s.answer());
    },
  },
  'empty retrieval': {
    fixType: 'retrieval',
    play: (s) => finish(s, s.run.retrieve(s.question, []), s.pick([APOLOGY, s.answer()])),
  },
  'unrelated retrieval': {
    fixType: 'retrieval',
    play: (s) => finish(s, s.run.retrieve(s.question, OFF_TOPIC), s.pick([APOLOGY, s.answer()])),
  },
  'retriever down': {
    fixType: 'infrastructure',
    play: (s) => finish(s, s.run.retrieve(s.question, [], { error: s.pick(OUTAGES) })),
  },
  'outdated document': {
    fixType: 'retrieval',
    play: (s) => finish(s, s.run.retrieve(s.question, s.documents), s.answer()),
  },
  'answer against the documents': {
    fixType: 'prompt',
    play(s) {
      s.run.retrieve(s.question, s.documents);
      s.distract();
      return s.run.reply(s.answer(s.between(50, 99)));
    },
  },
};

function kindsOf<Stage extends Scene>(
  agent: string,
  stageOf: (dice: Dice) => Stage,
  plans: Record<string, Plan<Stage>>,
) {
  return Object.entries(plans).map(([fault, plan]) => ({
    name: `${agent}: ${fault}`,
    fixType: plan.fixType,
    plant: (seed: number) => {
      const stage = stageOf(diceOf(seed));
      const culprit = plan.play(stage);
      return { trace: stage.run.trace(), culprit };
    },
  }));
}

export const PLANTED_KINDS = [
  ...kindsOf('tool calling', toolScene, TOOL_PLANS),
  ...kindsOf('retrieval', retrievalScene, RETRIEVAL_PLANS),
];
