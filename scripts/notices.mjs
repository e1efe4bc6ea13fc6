import fs from 'node:fs';
import path from 'node:path';

const HEADING = 'Culprit includes the following packages, each under its own licence.';

function noticeFor(folder) {
  const { name, version, license, repository } = JSON.parse(
    fs.readFileSync(path.join(folder, 'package.json'), 'utf8'),
  );
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[sc]e|notice|copying|copyright)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence.`);
  const source = repository && `Source: ${repository.url ?? repository}`;
  return [`${name} ${version} (${license ?? 'see below'})`, source, ...texts]
    .filter(Boolean)
    .join('\n\n');
}

/** The licence of every package that these bundled files came from. */
export function noticesFor(inputs) {
  const folders = inputs.flatMap(
    (input) => /^(?!\(disabled\)).*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].map(noticeFor).sort();
  return [HEADING, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
}
