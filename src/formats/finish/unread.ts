import type { Draft, FileReading } from '../draft';
import { tally, unreadIn } from '../messages/unread';

/** Makes each call that holds something unread approximate, and counts each such thing once. */
export function noteUnread(spans: Draft[], reading: FileReading): void {
  const seen = new Set<string>();
  for (const span of spans) {
    const names: string[] = [];
    const visit = (message: Draft['reply'], place: number | string) => {
      const own = unreadIn(message);
      if (!own) return;
      names.push(...own);
      // Later calls repeat the history that holds it.
      const key = `${place} ${own.join()} ${message?.text}`;
      if (!seen.has(key)) reading.unread.push(...own);
      seen.add(key);
    };
    span.system?.forEach((message) => visit(message, 'system'));
    span.messages?.forEach(visit);
    visit(span.reply, span.messages?.length ?? 0);
    reading.unread.push(...(span.unreadAfter ?? []));
    if (names.length > 0 && span.kind === 'llm')
      span.caveats = [
        ...(span.caveats ?? []),
        `It holds what was not understood: ${tally(names)}.`,
      ];
  }
}
