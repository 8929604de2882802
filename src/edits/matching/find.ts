import { filledLines, isBlank, lineEnd, lineStart } from '../lines';
import { fitIndentation } from './indentation';
import { straighten } from './quotes';

/** `fragment` is the very characters; `lines` is whole lines, without the last one's end, in another form. */
export interface Match {
  kind: 'fragment' | 'lines';
  start: number;
  end: number;
}

/** Enough to know that there are too many. */
const MAX_MATCHES = 100;
const NO_BREAK_SPACE = /[\u00A0\u202F]/g;
const WORD_PAIR = /^[\w\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{2}$/u;

/** The matches of the strictest kind that has any. */
export function findMatches(text: string, wanted: string, wholeLines = false): Match[] {
  if (wholeLines) return findLines(text, wanted);
  const exact = findFragments(text, wanted);
  if (exact.length > 0) return exact;
  const lines = findLines(text, wanted);
  return lines.length > 0 ? lines : findFragments(straighten(text), straighten(wanted));
}

function offsetsOf(text: string, wanted: string): number[] {
  const offsets: number[] = [];
  for (
    let at = text.indexOf(wanted);
    at >= 0 && offsets.length < MAX_MATCHES;
    at = text.indexOf(wanted, at + 1)
  ) {
    offsets.push(at);
  }
  return offsets;
}

/** `count = 1` is not in `account = 10`, though a lone word may be part of a longer one. */
function findFragments(text: string, wanted: string): Match[] {
  if (wanted === '') return [];
  const all = offsetsOf(text, wanted).map(
    (start): Match => ({ kind: 'fragment', start, end: start + wanted.length }),
  );
  const whole = all.filter((match) => !splitsWord(text, match.start) && !splitsWord(text, match.end));
  if (all.length === MAX_MATCHES) return all;
  if (whole.length === 0) return /^\p{L}+$/u.test(wanted) ? all : [];
  return whole.every((match) => fillsLines(text, match)) ? whole : all;
}

function splitsWord(text: string, offset: number): boolean {
  return offset > 0 && WORD_PAIR.test(text.slice(offset - 1, offset + 1)) && text[offset - 2] !== '\\';
}

export function fillsLines(text: string, { start, end }: Match): boolean {
  const before = text[start] === '\n' ? '' : text.slice(lineStart(text, start), start);
  return isBlank(before) && (text[end - 1] === '\n' || isBlank(text.slice(end, lineEnd(text, end))));
}

/** Without what a model cannot see or does not copy: outer and no-break spaces, curly quotes, split accents. */
function asRetyped(line: string): string {
  return straighten(line.trim()).replace(NO_BREAK_SPACE, ' ').normalize();
}

/** Also ignores blank lines, and indentation that differs in a uniform way. */
function findLines(text: string, wanted: string): Match[] {
  const wantedLines = filledLines(wanted);
  if (wantedLines.length === 0) return [];
  const lines = [...text.matchAll(/[^\n]+/g)].filter(([line]) => !isBlank(line));
  const keyOf = (parts: string[]) => `\n${parts.map(asRetyped).join('\n')}\n`;
  const key = keyOf(lines.map(([line]) => line));
  let [index, counted] = [0, 0];
  return offsetsOf(key, keyOf(wantedLines)).flatMap((offset): Match[] => {
    for (; counted < offset; counted++) if (key[counted] === '\n') index++;
    const start = lines[index]?.index ?? 0;
    const end = lineEnd(text, lines[index + wantedLines.length - 1]?.index ?? 0);
    const fits = fitIndentation(wantedLines, filledLines(text.slice(start, end)));
    return fits ? [{ kind: 'lines', start, end }] : [];
  });
}
