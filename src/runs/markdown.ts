/** Opens every Markdown export, so that the source look-up never takes one for a prompt file. */
export const MARKDOWN_MARK = '<!-- culprit report -->';

/** Text from a trace as one line that no renderer takes for markup. */
export function inline(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|~&#!]/g, '\\$&');
}

/** Text from a trace in a fence longer than any run of backticks in it. */
export function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [
    line(head),
    line(head.map(() => '---')),
    ...rows.map((row) => line(row.map(inline))),
  ].join('\n');
}

export const bullets = (items: string[]) => items.map((item) => `- ${inline(item)}`).join('\n');

export const blocks = (...parts: (string | false | undefined)[]) =>
  parts.filter(Boolean).join('\n\n');
