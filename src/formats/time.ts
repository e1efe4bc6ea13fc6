import { numberOf, type Value } from './values';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?\s?(Z|[+-]\d\d:?\d\d)?$/;

/** Milliseconds since the epoch, from ISO text, `[seconds, nanos]` or a number in any unit. */
export function timeOf(value: Value): number | undefined {
  if (Array.isArray(value)) {
    const seconds = numberOf(value[0]);
    return seconds ? seconds * 1e3 + (numberOf(value[1]) ?? 0) / 1e6 : undefined;
  }
  const number = numberOf(value);
  if (number !== undefined) return fromEpoch(number);
  const [, day, clock, fraction, zone] = (typeof value === 'string' && ISO_TIME.exec(value)) || [];
  // Without a zone, UTC: the reader's own zone must not change the order of spans.
  const whole = day === undefined ? NaN : Date.parse(`${day}T${clock}${zone ?? 'Z'}`);
  return Number.isNaN(whole) ? undefined : whole + Number(fraction ?? 0) * 1e3;
}

/** For any date after 1973, the size of the number tells its unit. */
function fromEpoch(time: number): number | undefined {
  if (time <= 0) return undefined;
  if (time >= 1e17) return time / 1e6;
  if (time >= 1e14) return time / 1e3;
  return time >= 1e11 ? time : time * 1e3;
}

/** For fields whose name gives the unit. Zero stands for "not yet". */
export function timeFromNanos(value: Value): number | undefined {
  const nanos = numberOf(value);
  return nanos ? nanos / 1e6 : undefined;
}
