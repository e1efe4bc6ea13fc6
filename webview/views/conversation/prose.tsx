// Markdown's bold text and headings, set in bold. No character is dropped and nothing becomes a
// link or an image, so what is read, selected and searched is what the model wrote.
import { marked, matchesIn } from '../../detail/matches';
import { useStore } from '../../store';

const EMPHASIS = /(\*\*)(?=\S)([^*\n]+)(\*\*)|^(#{1,6})( .+)/gm;

/** The text, cut where its look changes. */
function stretchesOf(text: string) {
  const stretches: { words: string; offset: number; look?: string }[] = [];
  let offset = 0;
  function add(words: string, look?: string) {
    stretches.push({ words, offset, look });
    offset += words.length;
  }
  for (const match of text.matchAll(EMPHASIS)) {
    const [opening = '', words = '', closing = ''] = match.slice(1).filter(Boolean);
    add(text.slice(offset, match.index));
    add(opening, 'markup');
    add(words, 'strong');
    add(closing, 'markup');
  }
  add(text.slice(offset));
  return stretches.filter(({ words }) => words !== '');
}

export function Prose({ text }: { text: string }) {
  const pattern = useStore((state) => state.match);
  const hits = matchesIn(text, pattern);
  return stretchesOf(text).map(({ words, offset, look }) => (
    <span key={offset} className={look}>
      {marked(words, hits, offset)}
    </span>
  ));
}
