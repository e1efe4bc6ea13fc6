import { useLayoutEffect, useRef, useState } from 'react';
import type { RichText } from '../../../src/editor/protocol';
import { Matches, useHasMatch } from '../../detail/matches';
import { plain } from '../../detail/rich-text';
import { classes, counted } from '../../format';
import { Link } from '../../parts';
import { Prose } from './prose';

interface PassageProps {
  text: RichText;
  /** How many are shown, until the reader asks for more or searches for something in it. */
  lines: number;
  muted?: boolean;
}

export function Passage({ text, lines, muted }: PassageProps) {
  const words = plain(text).trim();
  const hasMatch = useHasMatch(words);
  const [isExpanded, setIsExpanded] = useState(false);
  const [overflows, setOverflows] = useState(false);
  const isCut = !isExpanded && !hasMatch;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box || !isCut) return undefined;
    const observer = new ResizeObserver(() =>
      setOverflows(box.scrollHeight > box.clientHeight + 1),
    );
    observer.observe(box);
    return () => observer.disconnect();
  }, [isCut, words]);
  return (
    <div className={classes('passage', muted && 'muted')}>
      <div
        ref={element}
        className={classes('text', text.isJson && 'code', isCut && 'clamped')}
        style={{ WebkitLineClamp: isCut ? lines : undefined }}
      >
        {text.isJson ? <Matches text={words} /> : <Prose text={words} />}
      </div>
      {!isCut && text.omitted > 0 && (
        <p className="muted">The Span pane has {counted(text.omitted, 'more character')}.</p>
      )}
      {overflows && !hasMatch && (
        <Link onClick={() => setIsExpanded(!isExpanded)}>{isCut ? 'Show all' : 'Show less'}</Link>
      )}
    </div>
  );
}
