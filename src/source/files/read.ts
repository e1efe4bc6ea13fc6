import fs from 'node:fs';

const MOST_BYTES = 4_000_000;
/** Enough to hold most source files, and to tell that a large file is binary. */
const FIRST_READ = 65_536;

let shared: Buffer | undefined;

/**
 * A text file as UTF-8, in a buffer that the next call reuses. Undefined for a file that is
 * binary, too large, gone or unreadable.
 */
export function readBytes(file: string): Buffer | undefined {
  const buffer = (shared ??= Buffer.allocUnsafe(MOST_BYTES + 1));
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    let size = fs.readSync(descriptor, buffer, 0, FIRST_READ, 0);
    const isUtf16 = size > 1 && buffer[0] === 0xff && buffer[1] === 0xfe;
    if (!isUtf16 && buffer.subarray(0, size).includes(0)) return undefined;
    if (size === FIRST_READ)
      size += fs.readSync(descriptor, buffer, size, buffer.length - size, size);
    if (size > MOST_BYTES) return undefined;
    return isUtf16 ? Buffer.from(buffer.toString('utf16le', 0, size)) : buffer.subarray(0, size);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** Without a byte order mark, as an editor shows it. */
export function readText(file: string): string | undefined {
  return readBytes(file)
    ?.toString()
    .replace(/^\uFEFF/, '');
}
