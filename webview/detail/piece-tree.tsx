import { useState } from 'react';
import type { PieceRow } from '../../src/editor/protocol';
import { isWithin } from '../../src/reports/verdicts';
import { Checkbox, TextArea } from '../controls';
import { classes, shortened } from '../format';
import { IconButton, Link } from '../parts';
import { current } from '../store';

export interface Edits {
  removed: string[];
  /** The new text of each piece that is being edited. */
  texts: Map<string, string>;
}

interface PieceTreeProps {
  pieces: PieceRow[];
  edits: Edits;
  onChange: (edits: Edits) => void;
}

const PAGE = 150;
const INDENT = 16;

export function PieceTree({ pieces, edits, onChange }: PieceTreeProps) {
  // It starts open down to the piece that the findings point at.
  const [opened, setOpened] = useState(() => {
    const wanted = current().editing?.part ?? current().pointed?.piece ?? '';
    return pieces.map(({ id }) => id).filter((id) => id !== wanted && isWithin(wanted, id));
  });
  const [limit, setLimit] = useState(PAGE);
  const rows: (PieceRow & { hasParts: boolean })[] = [];
  let closedAt = Infinity;
  for (const [index, piece] of pieces.entries()) {
    if (piece.depth > closedAt) continue;
    closedAt = opened.includes(piece.id) ? Infinity : piece.depth;
    rows.push({ ...piece, hasParts: (pieces[index + 1]?.depth ?? 0) > piece.depth });
  }
  return (
    <div>
      {rows.slice(0, limit).map(({ hasParts, ...piece }) => {
        const isOpen = opened.includes(piece.id);
        return (
          <div
            key={piece.id}
            className={classes('piece', edits.texts.has(piece.id) && 'is-edited')}
            style={{ paddingLeft: piece.depth * INDENT }}
          >
            {hasParts ? (
              <IconButton
                icon={isOpen ? 'chevron-down' : 'chevron-right'}
                label={`${isOpen ? 'Hide' : 'Show'} the parts of ${piece.label}`}
                onClick={() => setOpened(toggled(opened, piece.id))}
              />
            ) : (
              <span />
            )}
            <Piece {...{ piece, edits, onChange }} />
          </div>
        );
      })}
      {rows.length > limit && <Link onClick={() => setLimit(limit + PAGE)}>Show more</Link>}
    </div>
  );
}

const toggled = (ids: string[], id: string) =>
  ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];

function Piece({ piece, edits, onChange }: Omit<PieceTreeProps, 'pieces'> & { piece: PieceRow }) {
  const { id, label, text, depth } = piece;
  const { removed, texts } = edits;
  const isRemoved = removed.some((outer) => isWithin(id, outer));
  const edited = texts.get(id);
  function setText(value: string | undefined) {
    const others = [...texts].filter(([other]) => other !== id);
    onChange({ removed, texts: new Map(value === undefined ? others : [...others, [id, value]]) });
  }
  return (
    <>
      <Checkbox
        checked={!isRemoved}
        disabled={isRemoved && !removed.includes(id)}
        onChange={() => onChange({ texts, removed: toggled(removed, id) })}
      >
        <span className={classes('piece-text', isRemoved && 'removed')}>
          {depth === 0 && <b>{label} </b>}
          {shortened(text, 200)}
        </span>
      </Checkbox>
      <IconButton
        icon={edited === undefined ? 'edit' : 'discard'}
        label={`${edited === undefined ? 'Edit' : 'Discard the edit of'} “${shortened(text, 40)}”`}
        onClick={() => setText(edited === undefined ? text : undefined)}
      />
      {edited !== undefined && <TextArea label="New text" value={edited} onChange={setText} />}
    </>
  );
}
