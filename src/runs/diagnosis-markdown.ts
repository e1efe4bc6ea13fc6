import type { Diagnosis } from '../findings/diagnosis';
import { factsOf, outlineOf, type Item, type Section } from './diagnosis-outline';

export function diagnosisMarkdown(report: Diagnosis): string {
  const rubric = report.rubric === null ? [] : [`## Rubric\n\n${literal(report.rubric)}`];
  return [
    `# Diagnosis of ${literal(report.trace_id)}`,
    `**${literal(report.summary)}**`,
    literal(factsOf(report)),
    ...rubric,
    ...outlineOf(report).map(sectionMarkdown),
  ].join('\n\n');
}

/** Text from a trace or a model must not become a link, an image, markup or a heading. */
function literal(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*[\]<>|~&]|(?<![^\W_])_|^[#+-]/g, '\\$&');
}

function sectionMarkdown({ title, numbered, items }: Section): string {
  const markOf = ({ passed }: Item, index: number) => {
    if (passed !== undefined) return passed ? '- [x]' : '- [ ]';
    return numbered ? `${index + 1}.` : '-';
  };
  const lines = items.flatMap((item, index) => [
    `${markOf(item, index)} ${literal(item.text)}`,
    ...(item.details ?? []).map((detail) => `    - ${literal(detail)}`),
  ]);
  return [`## ${title}`, '', ...lines].join('\n');
}
