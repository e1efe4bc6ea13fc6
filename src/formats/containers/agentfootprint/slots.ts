// The events that fill an agent's system prompt and messages.
import { textOf } from '../../messages/parts';
import { roleOf } from '../../messages/shapes';
import { idOf, listOf, without } from '../../values';
import { type Entry, isInjection } from './context';
import type { RunEvent } from './events';
import { add, type AgentState, type Playback } from './playback';

export function inject(event: RunEvent, agent: AgentState, playback: Playback): void {
  const { payload } = event;
  const text = textOf(payload.rawContent ?? payload.contentSummary);
  const earlier = playback.injected.get(payload.contentHash);
  const isRepeat = earlier?.text === text && earlier.payload.sourceId === payload.sourceId;
  const entry: Entry = { payload, text, spanId: isRepeat ? earlier.spanId : undefined };
  if (!isRepeat && isInjection(payload)) {
    const name = idOf(payload.sourceId) ?? '';
    const kind = payload.source === 'memory' || payload.source === 'rag' ? 'retrieval' : 'other';
    const attributes = without(payload, ['rawContent', 'contentSummary']);
    entry.spanId = add(
      playback,
      event,
      { name, kind, output: text, promptId: name, attributes },
      `${event.step}:${name}`,
    ).id;
  }
  playback.injected.set(payload.contentHash, entry);
  if (!agent.composing.has(payload.slot)) agent.composing.set(payload.slot, []);
  agent.composing.get(payload.slot)?.push(entry);
}

export function compose(
  { payload, step }: RunEvent,
  agent: AgentState,
  { unsent }: Playback,
): void {
  agent.composed.set(payload.slot, agent.composing.get(payload.slot) ?? []);
  agent.composing.delete(payload.slot);
  const dropped = payload.slot === 'tools' ? [] : listOf(payload.droppedSummaries).map(textOf);
  for (const [index, text] of dropped.entries())
    unsent.push({ id: `${step}:dropped-${index + 1}`, text });
}

export function evict({ payload }: RunEvent, _: AgentState, { injected, unsent }: Playback): void {
  const entry = injected.get(payload.contentHash);
  if (!entry || payload.slot === 'tools') return;
  const role = roleOf(entry.payload.asRole) ?? 'system';
  const id = idOf(entry.payload.sourceId ?? payload.contentHash) ?? 'evicted';
  unsent.push({
    id,
    text: entry.text,
    role: role === 'tool' ? undefined : role,
    spanId: entry.spanId,
  });
}

export function attach({ payload }: RunEvent, agent: AgentState): void {
  agent.recalled.push({
    id: idOf(payload.memoryId) ?? '',
    summary: textOf(payload.contentSummary),
  });
}
