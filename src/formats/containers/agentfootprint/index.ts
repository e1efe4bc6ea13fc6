// agentfootprint recordings, bare or in their envelope.
import { CulpritError } from '../../../errors';
import { isObject, type JsonObject } from '../../../trace/json';
import type { Container, DraftRun, FileReading } from '../../draft';
import { scoreOf } from '../../scores';
import { at, idOf, numberOf, objectOf, objectsOf, stringOf, without } from '../../values';
import { EVENT_PREFIX, eventsOf } from './events';
import { addQuality } from './quality';
import { play } from './steps';

const recordingOf = (record: JsonObject) =>
  isObject(record.recording) ? record.recording : record;

export const agentfootprint: Container = {
  name: 'agentfootprint',
  matches(record) {
    const { events, snapshot } = recordingOf(record);
    const type = Array.isArray(events) ? stringOf(at(events[0], 'type')) : undefined;
    return type?.startsWith(EVENT_PREFIX) ?? Array.isArray(at(snapshot, 'commitLog'));
  },
  // The execution tree nests deeper with every loop, and is not read.
  limited(record) {
    const { events, snapshot } = recordingOf(record);
    return { events, state: at(snapshot, 'sharedState'), run: record.run };
  },
  read: (records, reading) => records.map((record) => runOf(record, reading)),
};

function runOf(record: JsonObject, reading: FileReading): DraftRun {
  const { events, snapshot } = recordingOf(record);
  if (objectsOf(events).length === 0) {
    const problem =
      'This agentfootprint snapshot has no events, which hold the prompts and replies.';
    throw new CulpritError('input', `${problem} Save recordRun(agent).toRecording() instead.`);
  }
  const run = objectOf(record.run);
  const dropped = numberOf(run.droppedEvents);
  if (dropped) reading.warn(`The recording dropped its first ${dropped} events.`);
  const playback = play(eventsOf(events), objectOf(at(snapshot, 'sharedState')));
  const quality = objectsOf(at(snapshot, 'recorders')).find(({ name }) => name === 'Quality')?.data;
  addQuality(playback.spans, objectOf(at(quality, 'steps')));
  return {
    id: idOf(run.runId ?? at(snapshot, 'runId')),
    spans: [...playback.spans.values()],
    edges: playback.edges,
    unsent: playback.unsent,
    scores: scoreOf('quality', at(quality, 'overallScore')),
    metadata: without(run),
    ordered: true,
  };
}
