// The openings of seeded runs, with the harmless events that healthy runs also have.
import { record, toolOf, type Recording } from './recording';

/** The same seed gives the same draws. */
export function diceOf(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const between = (low: number, high: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((state / 2 ** 32) * (high - low + 1));
  };
  return { between, pick: <Item>(items: Item[]) => items[between(0, items.length - 1)]! };
}
export type Dice = ReturnType<typeof diceOf>;

export interface Scene extends Dice {
  run: Recording;
  /** Adds up to two harmless events. */
  distract: () => void;
}

const STRING = { type: 'string' };
const TOOLS = [
  toolOf('get_booking', { booking_id: STRING }),
  toolOf('quote_change', { booking_id: STRING, nights: { type: 'integer', minimum: 1 } }),
  toolOf('get_forecast', { town: STRING }),
  toolOf('get_forecast_backup', { town: STRING }),
  toolOf('search_help', { query: STRING }),
  toolOf('get_job', { job: STRING }),
  toolOf('ask_manager', { note: STRING }),
  toolOf('transfer_to_billing', {}),
];
const TOWNS = ['Bergen', 'Porto', 'Ghent', 'Krakow', 'Turin'];
export const OUTAGES = [
  'TimeoutError: no reply after thirty seconds',
  'HTTPError: 503 Service Unavailable',
  'ConnectionError: the peer closed the socket',
];

const DISTRACTORS: ((run: Recording, dice: Dice) => void)[] = [
  function retriedTool(run, { pick }) {
    const asked = { name: 'get_forecast', args: { town: pick(TOWNS) } };
    run.use({ ...asked, error: pick(OUTAGES) });
    run.use({ ...asked, result: { sky: 'clear' } });
  },
  function fallback(run, { pick }) {
    const args = { town: pick(TOWNS) };
    run.use({ name: 'get_forecast', args, error: pick(OUTAGES) });
    run.use({ name: 'get_forecast_backup', args, result: { sky: 'cloudy' } });
  },
  function correctedArguments(run, { pick }) {
    run.use({ name: 'get_forecast', args: { city: 'Oslo' }, result: 'Error: town is required' });
    run.use({ name: 'get_forecast', args: { town: pick(TOWNS) }, result: { sky: 'rain' } });
  },
  function rewordedSearch(run) {
    run.use({ name: 'search_help', args: { query: 'pet fee' }, result: [] });
    run.use({ name: 'search_help', args: { query: 'dogs' }, result: ['Dogs stay for free.'] });
  },
  function polling(run, { between }) {
    const asked = { name: 'get_job', args: { job: 'sync' } };
    for (let n = between(2, 4); n > 0; n -= 1) run.use({ ...asked, result: 'running' });
    run.use({ ...asked, result: 'done' });
  },
  function pause(run) {
    const error = 'langgraph.errors.GraphInterrupt: waiting for approval';
    run.use({ name: 'ask_manager', args: { note: 'Please approve.' }, error });
  },
  function handOff(run) {
    const error = "langgraph.errors.ParentCommand: Command(goto='billing')";
    run.use({ name: 'transfer_to_billing', args: {}, error });
  },
  function retriedModel(run) {
    run.failCall('RateLimitError: 429 Too Many Requests');
  },
  function failedProbe(run) {
    const parent = run.step('load settings', {});
    run.step('GET', { 'http.request.method': 'GET' }, { parent, error: 'HTTPError: 404' });
  },
];

function sceneOf(dice: Dice, run: Recording): Scene {
  const unused = [...DISTRACTORS];
  const distract = () => {
    for (let n = dice.between(0, 2); n > 0; n -= 1) {
      unused.splice(dice.between(0, unused.length - 1), 1)[0]?.(run, dice);
    }
  };
  return { ...dice, run, distract };
}

/** A hotel desk that looks up a booking and prices a longer stay. */
export function toolScene(dice: Dice) {
  const booking_id = `BK-${dice.between(10_000, 49_999)}`;
  const run = record(`What would two more nights cost on booking ${booking_id}?`, TOOLS);
  const scene = sceneOf(dice, run);
  const [room, price] = [dice.between(100, 299), dice.between(300, 899)];
  scene.distract();
  run.use({ name: 'get_booking', args: { booking_id }, result: { booking_id, room } });
  scene.distract();
  const quote = { name: 'quote_change', args: { booking_id, nights: 2 }, result: { price } };
  const answer = (cost = price) =>
    dice.pick([`That comes to ${cost} euros.`, `Keeping room ${room} costs ${cost} euros.`]);
  return { ...scene, quote, answer };
}

const TOPICS = [
  { question: 'How long is the warranty on kettles?', fact: 'The warranty on kettles lasts' },
  { question: 'When do gift vouchers expire?', fact: 'A gift voucher expires after' },
  { question: 'How much notice ends a subscription?', fact: 'Subscriptions need a notice of' },
];
export const OFF_TOPIC = [
  'Our canteen serves soup at noon on each working day.',
  'Visitors may park behind the north gate for 45 minutes.',
];

/** A question answered from retrieved documents. */
export function retrievalScene(dice: Dice) {
  const { question, fact } = dice.pick(TOPICS);
  const scene = sceneOf(dice, record(question, TOOLS));
  const weeks = dice.between(10, 40);
  scene.distract();
  const documents = [`${fact} ${weeks} weeks from the day of purchase.`, dice.pick(OFF_TOPIC)];
  return { ...scene, question, documents, answer: (n = weeks) => `${fact} ${n} weeks.` };
}
