import { blame } from '../../unit/diagnose/support';

/** What a scripted model says of the ferry trace, by the field that each question asks for. */
export const FERRY_OPINIONS = {
  culprits: {
    summary: 'An old timetable was used.',
    culprits: [
      blame('times', {
        severity: 'primary',
        confidence: 0.8,
        fix_type: 'retrieval',
        quote: 'summer 2019: the last ferry',
        reasoning: 'The timetable is years old, and nothing checks its date.',
      }),
      blame('reply', {
        severity: 'contributing',
        confidence: 0.3,
        fix_type: 'prompt',
        quote: 'Words that nobody wrote',
        reasoning: 'It repeats the time and leaves out the fare.',
      }),
    ],
  },
  criteria: {
    criteria: [
      {
        criterion: 'Names the last ferry',
        satisfied: false,
        nodes: [blame('times', { contribution: 1, reasoning: 'It gave a time from 2019.' })],
      },
      {
        criterion: 'Gives the fare',
        satisfied: false,
        nodes: [blame('reply', { contribution: 1, reasoning: 'The fare was fetched, not said.' })],
      },
      { criterion: 'Is brief', satisfied: true, nodes: [] },
    ],
  },
};
