// What a tool does to the world, from whatever the trace shows of it.
import { memoized } from '../collections';
import type { ToolDefinition } from '../conversation';
import { asText, isObject, type Json } from '../json';
import { nameWords } from '../words';

export type ToolEffect = 'read' | 'change' | 'hand_off' | 'unknown';

export interface ToolEvidence {
  name: string;
  args?: Json;
  definition?: ToolDefinition;
  result?: Json;
}

const meaning = (effect: ToolEffect, words: string) =>
  words.split(/\s+/).map((word) => [word, effect] as const);

/** Surest first. In `order_status` and `refund_lookup`, the first word is a noun. */
const VOCABULARIES = [
  new Map([
    ...meaning(
      'read',
      `get list search find fetch read lookup look query retrieve check view show describe inspect
      browse calculate compute think reflect validate verify count compare estimate analyze analyse
      summarize translate convert parse extract recall grep glob quote preview simulate can is has`,
    ),
    ...meaning(
      'change',
      `create add insert update modify edit change set put delete remove cancel send submit save write
      upsert append apply approve reject assign enable disable activate deactivate suspend resume
      publish deploy merge move rename reset restart revoke grant upload register subscribe
      unsubscribe pay buy sell reserve reschedule replace notify make place close unlock toggle`,
    ),
  ]),
  new Map(meaning('read', 'status details info history balance policy rate rates price weather')),
  new Map(
    meaning(
      'change',
      `book order refund return exchange ship charge transfer issue post schedule purchase email
      commit push patch archive block lock withdraw deposit upgrade downgrade renew`,
    ),
  ),
];

const HAND_OFF =
  /\b(?:hand ?(?:off|over)|escalate|delegate)\b|\b(?:transfer|route|forward) (?:\w+ )?to\b/;
const CHANGING_STATEMENT = /^\s*(?:post|put|patch|delete|insert|update|drop|alter|create)\b/i;
const READING_STATEMENT = /^\s*(?:get|head|select|show|explain)\b/i;
const RECEIPT =
  /^\W*(?:(?:status|result|message)\W+)?(?:\w+ ){0,3}(?:created|updated|deleted|removed|cancell?ed|saved|sent|submitted|booked|applied|successfully)\b/i;

/** A run calls the same few tools many times. */
const readName = memoized((name: string) => {
  const words = nameWords(name);
  const isHandOff = HAND_OFF.test(words.join(' '));
  return { isHandOff, isSql: words.includes('sql'), effect: effectIn(words) };
});

export function effectOf({ name, args, definition, result }: ToolEvidence): ToolEffect {
  const { isHandOff, isSql, effect } = readName(name);
  const fields = isObject(args) ? args : {};
  // Money is transferred to an account as a user is to an agent.
  if (isHandOff && fields.amount === undefined) return 'hand_off';
  if (definition?.readOnly !== undefined) return definition.readOnly ? 'read' : 'change';
  const statement = asText(fields.method ?? fields.sql ?? (isSql ? fields.query : ''));
  if (CHANGING_STATEMENT.test(statement)) return 'change';
  if (READING_STATEMENT.test(statement)) return 'read';
  const isReceipt = () => RECEIPT.test(asText(result).slice(0, 100));
  return effect ?? describedEffect(definition) ?? (isReceipt() ? 'change' : 'unknown');
}

function effectIn(words: string[]): ToolEffect | undefined {
  for (const known of VOCABULARIES)
    for (const word of words) if (known.has(word)) return known.get(word);
  return undefined;
}

/** A description opens with its verb. There, "Returns" is about the result. */
function describedEffect(definition: ToolDefinition | undefined): ToolEffect | undefined {
  const opening = (definition?.description ?? '')
    .slice(0, 80)
    .replace(/^(?:use )?(?:this )?(?:tool|function)?\s*(?:to )?/i, '');
  const [verb = ''] = nameWords(opening);
  if (/^returns?$/.test(verb)) return 'read';
  return effectIn([verb, verb.replace(/s$/, ''), verb.replace(/es$/, '')]);
}
