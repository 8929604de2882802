import { diffArrays } from 'diff';

/** Diffing is quadratic in the number of changes; past this many, the middle counts as one hunk. */
export const MAX_DIFF_EDITS = 2_000;

/** Lines `[from, to)` of the first text became lines `[newFrom, newTo)` of the second. */
export interface Hunk {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

export const toLf = (text: string): string => text.replaceAll('\r\n', '\n');
export const isBlank = (line: string): boolean => line.trim() === '';
export const filledLines = (text: string): string[] => text.split('\n').filter((line) => !isBlank(line));

/** Each line keeps its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Counted from 1. */
export const lineNumberAt = (text: string, offset: number): number =>
  text.slice(0, offset).split('\n').length;

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

/** How many lines all the texts share at their beginning and, after those, at their end. */
export function sharedEnds(first: string[], ...others: string[][]): [head: number, tail: number] {
  const most = Math.min(first.length, ...others.map((lines) => lines.length));
  const agree = (index: number) => others.every((lines) => lines.at(index) === first.at(index));
  let head = 0;
  let tail = 0;
  while (head < most && agree(head)) head++;
  while (head + tail < most && agree(-1 - tail)) tail++;
  return [head, tail];
}

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  const [head, tail] = sharedEnds(before, after);
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const parts = diffArrays(middle(before), middle(after), { maxEditLength: MAX_DIFF_EDITS });
  if (!parts) return [{ from: head, to: before.length - tail, newFrom: head, newTo: after.length - tail }];
  const hunks: Hunk[] = [];
  let [from, newFrom] = [head, head];
  for (const part of parts) {
    const to = from + (part.added ? 0 : part.count);
    const newTo = newFrom + (part.removed ? 0 : part.count);
    const last = hunks.at(-1);
    if (part.added || part.removed) {
      if (last?.to === from && last.newTo === newFrom) Object.assign(last, { to, newTo });
      else hunks.push({ from, to, newFrom, newTo });
    }
    [from, newFrom] = [to, newTo];
  }
  return hunks;
}

const endOf = (line = ''): string | undefined => /\r?\n$/.exec(line)?.[0];

/** Gives `text` the line ends of `original`: a kept line its own, a new line those of its neighbour. */
export function withLineEnds(original: string, text: string, fallback = '\n'): string {
  const plain = toLf(text);
  if (!original.includes('\n')) return plain.replaceAll('\n', fallback);
  if (!original.includes('\r\n')) return plain;
  if (!/(?<!\r)\n/.test(original)) return plain.replaceAll('\n', '\r\n');
  const before = splitLines(original);
  const after = splitLines(plain);
  let result = '';
  let next = 0;
  for (const { from, to, newFrom, newTo } of hunksBetween(before.map(toLf), after)) {
    result += before.slice(next, from).join('');
    for (const [index, line] of after.slice(newFrom, newTo).entries()) {
      const neighbour = Math.max(0, Math.min(from + index, to - 1));
      result += line.replace('\n', endOf(before[neighbour]) ?? endOf(before[neighbour - 1]) ?? fallback);
    }
    next = to;
  }
  return result + before.slice(next).join('');
}

/** Replaces a span, given as offsets into `toLf(original)`, and keeps every byte outside it. */
export function spliceLf(original: string, start: number, end: number, insert: string): string {
  const from = skipLf(original, 0, start);
  const to = skipLf(original, from, end - start);
  const local = lineEndNear(original, from);
  return original.slice(0, from) + withLineEnds(original.slice(from, to), insert, local) + original.slice(to);
}

export function lineEndNear(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next < 0 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** The offset `count` characters after `from`, where CRLF counts as one. */
export function skipLf(text: string, from: number, count: number): number {
  let offset = from;
  for (let seen = 0; seen < count; seen++) offset += text.startsWith('\r\n', offset) ? 2 : 1;
  return offset;
}
