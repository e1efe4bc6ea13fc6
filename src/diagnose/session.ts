import type { ChatModel } from '../apis/port';
import { askForJson, type JsonQuestion } from '../apis/structured';
import { hashOf, type Investigation } from '../experiment/investigation';
import type { DiagnosisEvent } from '../reports/diagnosis';

export type DiagnosisSession = ReturnType<typeof sessionOf>;

/** The investigation that the methods of one diagnosis share, with its events and questions. */
export function sessionOf(investigation: Investigation, onEvent?: (event: DiagnosisEvent) => void) {
  return {
    ...investigation,
    emit: (event: DiagnosisEvent) => onEvent?.(event),
    ask<Value>(model: ChatModel, question: JsonQuestion<Value>): Promise<Value> {
      const key = `answer ${hashOf([model.description, question.system, question.user])}`;
      return investigation.once(key, question.schema, () =>
        askForJson(model, { ...question, signal: investigation.signal }),
      );
    },
  };
}
