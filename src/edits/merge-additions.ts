import { type Change, changesBetween } from './align';
import { hunksBetween, splitLines } from './lines';
import { applied, hasWords, holdsAt, linesOf, mergeText } from './merge';

/** A decorator or an attribute may well stand above two different tests. */
const ANNOTATION = /^\s*(@|#\[|\[)/;

/** What a change puts after its lines, if it keeps them all. */
function additionOf({ from, to, lines }: Change, base: string[]): string[] | undefined {
  return holdsAt(lines, base.slice(from, to), 0) && lines.length > to - from
    ? lines.slice(to - from)
    : undefined;
}

const indentsOf = (lines: string[]) => lines.map((line) => line.search(/\S/)).filter((at) => at >= 0);

/** The outermost lines, which say what is defined. */
function headsOf(lines: string[]): string[] {
  const worded = lines.filter((line) => hasWords(line) && !ANNOTATION.test(line));
  const indent = indentsOf(worded).reduce((least, each) => Math.min(least, each), Infinity);
  return worded.filter((line) => line.search(/\S/) === indent && line.trim() !== 'end');
}

/** Undefined if both define the same thing in different ways, or `second` would end up inside `first`. */
function stacked(first: string[], second: string[]): string[] | undefined {
  if (first.some((_, at) => holdsAt(first, second, at))) return first;
  const [opening = 0] = indentsOf(second);
  if (indentsOf(first).some((indent) => indent < opening)) return undefined;
  const heads = new Set(headsOf(first));
  return headsOf(second).some((head) => heads.has(head)) ? undefined : [...first, ...second];
}

/** Like `mergeText`, for a file whose parts have no order: what both add at one place is kept, `current`'s first. */
export function mergeAdditions(base: string, current: string, target: string): string | undefined {
  const lines = linesOf(base);
  const made = changesBetween(lines, linesOf(current));
  const alreadyThere: Change[] = [];
  const wanted = changesBetween(lines, linesOf(target)).map((change) => {
    const rival = made.find(({ to }) => to === change.to);
    const [first, second] = [rival && additionOf(rival, lines), additionOf(change, lines)];
    const both = first && second && stacked(first, second);
    if (!both) return change;
    const place = { from: change.to, to: change.to, uncertain: false };
    alreadyThere.push({ ...place, lines: first });
    return { ...place, lines: both };
  });
  const textWith = (changes: Change[]) => `${applied(lines, changes, 0, lines.length).join('\n')}\n`;
  return mergeText(textWith(alreadyThere), current, textWith(wanted));
}

/** Where `block` stands in `lines`, if that is one place and nothing below it hangs on it. */
function placeOf(block: string[], lines: string[]): number | undefined {
  const [at, again] = [...lines.keys()].filter((each) => holdsAt(lines, block, each));
  if (at === undefined || again !== undefined) return undefined;
  const [below = 0] = indentsOf(lines.slice(at + block.length));
  return indentsOf(block).every((indent) => indent >= below) ? at : undefined;
}

/** The definitions of a block, each with the blank lines above it. */
function partsOf(block: string[]): string[][] {
  if (block[0] !== '' || block.at(-1) === '') return [block];
  const [opening] = indentsOf(block);
  const starts = [...block.keys()].filter(
    (at) => block[at] === '' && block[at - 1] !== '' && indentsOf(block.slice(at))[0] === opening,
  );
  return starts.map((at, index) => block.slice(at, starts[index + 1]));
}

/** The lines `[from, to)` that hold the block, as one piece or with something between its definitions. */
function rangesOf(block: string[], lines: string[]): [from: number, to: number][] | undefined {
  for (const parts of [[block], partsOf(block)]) {
    const ranges: [number, number][] = [];
    for (const part of parts) {
      const at = part.some(hasWords) ? placeOf(part, lines) : undefined;
      if (at === undefined || at < (ranges.at(-1)?.[1] ?? 0)) break;
      ranges.push([at, at + part.length]);
    }
    if (ranges.length === parts.length) return ranges;
  }
  return undefined;
}

/** Like `mergeText`, for an undo: a block that was added is found by its text, whatever has been added beside it since. */
export function mergeWithoutAdditions(
  written: string,
  current: string,
  original: string,
): string | undefined {
  const [lines, now] = [linesOf(written), linesOf(current)];
  const [base, rest] = [splitLines(written), splitLines(current)];
  for (const { from, to, newFrom, newTo } of hunksBetween(linesOf(original), lines)) {
    const size = newTo - newFrom;
    // Where the block ends like the lines above it, the diff may have put it too high.
    for (let start = newFrom; from === to; start++) {
      const block = lines.slice(start, start + size);
      const ranges = placeOf(block, lines) === start ? rangesOf(block, now) : undefined;
      if (ranges) base.fill('', start, start + size);
      for (const range of ranges ?? []) rest.fill('', ...range);
      if (ranges || lines[start] !== lines[start + size]) break;
    }
  }
  return mergeText(base.join(''), rest.join(''), original);
}
