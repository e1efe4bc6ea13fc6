import type { Attachment } from '../../trace/conversation';
import { isObject, type JsonObject } from '../../trace/json';
import { field, stringOf } from '../values';

const HOLDERS = ['image_url', 'image', 'source', 'file', 'input_audio'];
const PAYLOADS = ['url', 'uri', 'fileUri', 'fileUrl', 'imageUrl', 'image', 'fileData', 'data'];
const MORE_PAYLOADS = ['bytes', 'base64', 'content'];

export function attachmentOf(part: JsonObject): Attachment {
  const holder = HOLDERS.map((key) => part[key]).find(isObject);
  const fields = { ...part, ...holder, ...(isObject(holder?.image) && holder.image) };
  const payload = [...PAYLOADS, ...MORE_PAYLOADS]
    .map((key) => stringOf(field(fields, key)))
    .find((value) => value !== undefined);
  const mediaType = stringOf(field(fields, 'mediaType') ?? field(fields, 'mimeType'));
  const format = stringOf(fields.format);
  const hints = [part.type, part.modality, mediaType, format, payload?.slice(0, 12)];
  const isImage = hints.some((hint) => /image|^(png|jpe?g|gif|webp)$/.test(stringOf(hint) ?? ''));
  const guessedType = isImage ? `image/${format ?? 'png'}` : 'application/octet-stream';
  return { kind: isImage ? 'image' : 'file', url: urlOf(payload ?? '', mediaType ?? guessedType) };
}

/** Empty for the placeholders that exporters leave in place of the bytes. */
function urlOf(payload: string, mediaType: string): string {
  if (/^(data:|[a-z][a-z\d]*:\/\/)/.test(payload)) return payload;
  return /^[A-Za-z\d+/]{16}/.test(payload) ? `data:${mediaType};base64,${payload}` : '';
}
