// Finding one's way in JSON text without parsing it.

/** The position after the string that opens at `start`, or the end of the text. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === '\\') slashes += 1;
    if (slashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** The position after the object or array that opens at `start`, if it closes. */
export function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  for (let position = start; position < text.length; position += 1) {
    const char = text[position];
    if (char === '"') position = endOfString(text, position) - 1;
    else if (char === '{' || char === '[') depth += 1;
    else if ((char === '}' || char === ']') && --depth === 0) return position + 1;
  }
  return undefined;
}

export function endOfLine(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end < 0 ? text.length : end;
}

/** Gives the line of each position, from 1. Positions must be asked for in rising order. */
export function lineCounter(text: string): (position: number) => number {
  let line = 1;
  let end = endOfLine(text, 0);
  return (position) => {
    while (end < position && end < text.length) {
      line += 1;
      end = endOfLine(text, end + 1);
    }
    return line;
  };
}
