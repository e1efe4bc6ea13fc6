import type { Range } from '../../trace/sentences';
import type { Language } from './languages';
import { holeText, ITEM_BREAK } from './template';

/** How far to look for the operand of a `+`, and the longest gap between joined strings. */
const REACH = 400;
const COMMENT = /(?:^|\s)(?:#|\/\/).*|\/\*[^]*?\*\/|\\\r?\n/g;
const OPERAND = String.raw`[\w$.]*(?:[([](?:[^()[\]]|[([][^()[\]]*[)\]])*[)\]][\w$.]*)*`;
/** A next statement that adds to the same text. */
const APPENDED = /^\)?;?\s*([\w$.]+)\s*(?:\+=\s*\(?|\.(?:append|push)\()$/;
/** The variable that a statement sets or adds to. */
const TARGET = /(?<![\w$.])([\w$.]+)(?:(?:: *[\w[\]]+)? *[+:]?=(?![=>])|\.(?:append|push)\()/g;

/** Reads the code around strings for how a program puts them together. */
export function joinsOf({ plus }: Language) {
  const glued = new RegExp(`^${plus}?$`);
  const spliced = new RegExp(String.raw`^${plus}((?:\s*(?=[\w$([])${OPERAND}\s*${plus})+)$`);
  const lastPlus = new RegExp(`${plus}$`);
  const operandBefore = new RegExp(String.raw`(?<![\w$.])(${OPERAND})\s*${plus}\s*$`);
  const operandAfter = new RegExp(String.raw`^\s*${plus}(?!=)\s*(${OPERAND})`);
  const endsInPlus = new RegExp(String.raw`${plus}\s*$`);

  return {
    /** What stands for the code between two strings, or undefined when they are separate texts. */
    between(gap: string, place: { inList: boolean; bracketed: boolean }): string | undefined {
      if (gap.length > REACH) return undefined;
      const code = gap.replace(COMMENT, ' ').trim();
      if (code === '') return place.bracketed || !/(?<!\\\r?)\n/.test(gap) ? '' : undefined;
      if (code === ',') return place.inList ? ITEM_BREAK : undefined;
      if (glued.test(code)) return '';
      const operands = spliced.exec(code)?.[1];
      return operands === undefined ? undefined : holeText(operands.replace(lastPlus, ''));
    },
    /** Whether the string at `index` is added to the variable that was given `previous`. */
    appends(source: string, previous: Range, index: number): boolean {
      if (index - previous.end > REACH) return false;
      const name = APPENDED.exec(source.slice(previous.end, index).trim())?.[1];
      if (name === undefined) return false;
      const lead = source.slice(Math.max(0, previous.start - REACH), previous.start);
      return [...lead.matchAll(TARGET)].at(-1)?.[1] === name;
    },
    holeBefore(source: string, index: number): string {
      const code = source.slice(Math.max(0, index - REACH), index);
      if (!endsInPlus.test(code.slice(-40))) return '';
      return holeText(operandBefore.exec(code)?.[1] ?? '');
    },
    holeAfter(source: string, index: number): string {
      const operand = operandAfter.exec(source.slice(index, index + REACH))?.[1];
      return operand === undefined ? '' : holeText(operand);
    },
  };
}
