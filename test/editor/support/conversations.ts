// Conversations with a bicycle hire desk, saved as an evaluation would save them.
import { toolCall } from '../../support/scripted-model';

export const user = (content: string) => ({ role: 'user', content });
export const says = (content: string) => ({ role: 'assistant', content });

let calls = 0;

export function uses(name: string, args: object, result: unknown) {
  const id = `call_${++calls}`;
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return [
    { role: 'assistant', content: null, tool_calls: [toolCall(id, name, args)] },
    { role: 'tool', tool_call_id: id, content },
  ];
}

const booking = (days: number) => ({ rider: 'r7', bikes: [{ model: 'tandem', days }], locks: 1 });

/** The right booking is for two days. `chatter` adds that many idle exchanges before it. */
export const hire = ({ task = 1, trial = 0, days = 2, greeting = 'Hi!', chatter = 0 } = {}) => ({
  task_id: task,
  trial,
  reward: Number(days === 2),
  info: { task: { actions: [{ name: 'book_bike', kwargs: booking(2) }] } },
  traj: [
    { role: 'system', content: 'You hire out bicycles. A weekend is two days.' },
    user(`${greeting} I would like a tandem for the weekend.`),
    says('Thank you. What is your rider number?'),
    user('It is r7.'),
    ...uses('get_rider', { rider: 'r7' }, { rider: 'r7', late_returns: 0 }),
    ...Array.from({ length: chatter }, (_, index) => [
      says(`Is **route ${index}** of interest?`),
      user(`Not route ${index}.`),
    ]).flat(),
    ...uses('book_bike', booking(days), { booked: true }),
    says('The tandem is booked and waits at the north gate.'),
    user('Thanks, bye.'),
  ],
});
