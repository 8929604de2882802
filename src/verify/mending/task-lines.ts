import { type Hunk, hunksBetween, splitLines, toLf, withLineEnds } from '../../edits/lines';

/** What a formatter is free to change. */
const FORM = /[\s'"`,;()\\]/g;

interface Piece extends Hunk {
  isForm: boolean;
}

const substanceOf = (line = '') => line.replace(FORM, '');
const indentOf = (line = '') => /^[ \t]*/.exec(line)?.[0];

/** Cuts a hunk wherever both sides have said the same so far, so that a neighbour's line is not taken along. */
function piecesOf(hunk: Hunk, old: string[], fixed: string[]): Piece[] {
  const pieces: Piece[] = [];
  let { from, newFrom } = hunk;
  let [to, newTo, left, right] = [from, newFrom, '', ''];
  while (to < hunk.to || newTo < hunk.newTo) {
    const takesOld = to < hunk.to && (newTo === hunk.newTo || left.length <= right.length);
    if (takesOld) left += substanceOf(old[to++]);
    else right += substanceOf(fixed[newTo++]);
    if (left !== right || left === '') continue;
    // A closing bracket on a line of its own belongs to what it closes.
    const closes = (line = '') => line.trim() !== '' && substanceOf(line) === '';
    while (to < hunk.to && closes(old[to])) to++;
    while (newTo < hunk.newTo && closes(fixed[newTo])) newTo++;
    pieces.push({ from, to, newFrom, newTo, isForm: true });
    [from, newFrom, left, right] = [to, newTo, '', ''];
  }
  const isLeft = from < to || newFrom < newTo;
  return isLeft ? [...pieces, { from, to, newFrom, newTo, isForm: left === right }] : pieces;
}

/** `text` with as much of `fixed` as concerns these lines, which are counted from 1. */
export function inTaskLines(text: string, fixed: string, lines: number[]): string {
  const [old, now] = [splitLines(toLf(text)), splitLines(toLf(fixed))];
  const own = new Set(lines);
  const covered = ({ from, to }: Hunk) =>
    Array.from({ length: to - from }, (_, index) => own.has(from + index + 1));
  const borders = ({ from, to }: Hunk) => from === to && (own.has(from) || own.has(from + 1));
  const pieces = hunksBetween(old, now).flatMap((hunk) => piecesOf(hunk, old, now));
  const touching = pieces.filter((piece) => borders(piece) || covered(piece).includes(true));
  // A fix in several places, such as a moved import, is taken whole or not at all.
  const takesSubstance = pieces.every(
    (piece) => piece.isForm || (touching.includes(piece) && !covered(piece).includes(false)),
  );
  const shifts = ({ from, to, newFrom, newTo }: Hunk) =>
    from < to && newFrom < newTo && indentOf(old[from]) !== indentOf(now[newFrom]);
  // Where the rest of the file is indented in another way than the formatter's, the task's lines stay with the rest.
  const keepsIndent = pieces.some((piece) => !touching.includes(piece) && shifts(piece));
  const taken = touching.filter(
    (piece) => (piece.isForm || takesSubstance) && !(keepsIndent && shifts(piece)),
  );
  for (const { from, to, newFrom, newTo } of taken.toReversed())
    old.splice(from, to - from, ...now.slice(newFrom, newTo));
  return taken.length > 0 ? withLineEnds(text, old.join('')) : text;
}
