import { diffWordsWithSpace, parsePatch } from 'diff';
import { baseName } from '../format';
import { Link } from '../parts';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };
const MOST_EDITS = 200;
/** A line of a prompt may be a whole paragraph, so this much is kept beside a change. */
const CONTEXT = 50;

/** The very diff that Apply makes. */
export function Patch({ diff, onOpen }: { diff: string; onOpen: () => void }) {
  return parsePatch(diff).flatMap(({ newFileName = '', hunks }) =>
    hunks.map(({ oldStart, lines: all }) => {
      const lines = all.filter((line) => !line.startsWith('\\'));
      const first = oldStart + lines.findIndex((line) => line.charAt(0) in KINDS);
      return (
        <div key={`${newFileName} ${oldStart}`} className="patch">
          <Link title={`Compare ${newFileName.slice(2)} in the diff editor`} onClick={onOpen}>
            {baseName(newFileName)}:{first}
          </Link>
          {lines.map((line, index) => (
            <p key={index} className={`code text ${KINDS[line.charAt(0)] ?? 'muted line'}`}>
              {line.charAt(0)} {changedWords(lines, index) ?? line.slice(1)}
            </p>
          ))}
        </div>
      );
    }),
  );
}

/** Where just one line takes the place of another, the words that differ are marked. */
function changedWords(lines: string[], index: number) {
  const isAdded = lines[index]?.startsWith('+');
  const at = isAdded ? index - 1 : index;
  const [above = '', before = '', after = '', below = ''] = [-1, 0, 1, 2].map((n) => lines[at + n]);
  if (before[0] !== '-' || after[0] !== '+' || above[0] === '-' || below[0] === '+') return;
  const parts = diffWordsWithSpace(before.slice(1), after.slice(1), { maxEditLength: MOST_EDITS });
  return parts?.map(({ value, added, removed }, place) => {
    if (added || removed) return added === isAdded && <mark key={place}>{value}</mark>;
    const head = place === 0 ? '' : value.slice(0, CONTEXT).replace(/\S*$/, '');
    const tail = place === parts.length - 1 ? '' : value.slice(-CONTEXT).replace(/^\S*/, '');
    return value.length > head.length + tail.length + CONTEXT ? `${head}…${tail}` : value;
  });
}
